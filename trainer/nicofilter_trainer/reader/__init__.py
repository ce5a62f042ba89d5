"""One reader's rating of a comment: Nakahara and Ushiama's network, and the small one that bundles ship."""
