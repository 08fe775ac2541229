"""The recipe for the models that tie short forms to full citations: python -m training.ties DATA

`short_forms` abridges real references as notes do, `notes` strings them into documents, and `train` fits the weights.
"""
