"""How people spell numbers, dates, labels and gaps. `data.values` chooses between them."""
