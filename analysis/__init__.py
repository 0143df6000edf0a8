"""Evidence to answers: matrices, similarity, genres, clusters, audio and exports."""
