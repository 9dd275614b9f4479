"""What scenarios put around a controller: a network, an API server, and the callers of its gRPC services."""
