"""One zero-sum matrix: its value, its mixes and its dominated moves. Rows maximise.

Nothing is imported here, so that each caller loads only the engine that it uses.
"""
