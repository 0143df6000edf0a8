"""Genre and similarity from sound: decoding, features, models and their evaluation."""
