apiVersion: v2
name: full
version: 1.0.0
