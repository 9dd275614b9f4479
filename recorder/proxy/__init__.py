"""The endpoint that a controller takes for AWS."""
