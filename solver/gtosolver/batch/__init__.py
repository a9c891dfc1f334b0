"""One spot solved on many flops, and the reports made from them."""
