"""Models of real systems, as pure functions over layouts."""
