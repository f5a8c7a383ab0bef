version: 2.32.0
