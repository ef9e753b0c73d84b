"""Finding, loading and running a causal language model: what `pretrained` and `verified` share."""
