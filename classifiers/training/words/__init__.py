"""Chinese segmentation and word vectors, as commands of their own."""
