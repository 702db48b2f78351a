"""One folder for each analysis: its settings, results, filters, panel and exports."""
