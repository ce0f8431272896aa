"""Background jobs, the broker that carries them, and the workers' heartbeats."""
