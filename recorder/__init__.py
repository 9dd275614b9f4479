"""Runs a real controller against an AWS emulator with our policies enforced. See docs/recordings.md."""
