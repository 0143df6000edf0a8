"""The services. A source builds requests and reads replies; the engine does all the rest."""
