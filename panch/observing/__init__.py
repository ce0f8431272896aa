"""What a running site tells its operators: health, metrics and logs."""
