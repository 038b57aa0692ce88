"""FrameBank's roles for Russian, learnt with the help of English FrameNet."""
