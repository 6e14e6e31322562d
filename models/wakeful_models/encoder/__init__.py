"""The shared sentence encoder: exported with NumPy, served with ONNX Runtime."""
