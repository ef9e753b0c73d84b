"""The paper's six LSTM generators: their shapes, their training and their decoding."""
