"""The regression lab's charts."""
