"""Put what was found into words, code and a picture. Nothing here searches."""
