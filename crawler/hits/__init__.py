"""Hit counts: the query model, and which queries a table of counts still needs."""
