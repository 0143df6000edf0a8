"""The functions behind `import bandkin`, by topic."""
