"""The enums, results and plain methods, which `make generate` writes."""
