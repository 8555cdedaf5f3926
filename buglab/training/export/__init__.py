"""Problems as files: a dataset with its card, or one problem in a folder."""
