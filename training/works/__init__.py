"""Training of the model that finds where each work starts and ends in a text.

Start with `train`. The model learns from texts that `texts` joins from real and rendered references. `citing` gives
those references the other forms in which a work is cited, by the patterns of forms.txt. `notes` trains the
model for the notes of documents, with the further patterns of remarks.txt.
"""
