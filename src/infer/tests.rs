//! Inference on generators as contestants write them.
