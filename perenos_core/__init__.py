"""What every task shares: words, syntax, corpora, the encoder, training and model files."""
