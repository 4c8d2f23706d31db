apiVersion: v2
name: app
description: A small chart for helmvet's examples and tests.
version: 0.1.0
