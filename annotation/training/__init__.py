"""Models that leads train on a campaign's data, and the split that keeps their scores honest."""
