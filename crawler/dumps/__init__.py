"""The publishers' bulk files: finding the newest, and reading each as a stream."""
