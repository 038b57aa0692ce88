"""A BiLSTM-CRF segmenter of its own, over word vectors as in the IXA paper or over the shared encoder."""
