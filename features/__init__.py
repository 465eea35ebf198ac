"""Audio to numbers: decoding, openSMILE and the torch embedding."""
