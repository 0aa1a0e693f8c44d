"""Tools that guess at a mistake, and then check the guess."""
