from benchmarks.compare_beige_book import recession_auc, scored_reports, yearly_means


def test_sentiment_follows_the_business_cycle(data):
    reports = scored_reports(data("beige_book"))
    assert recession_auc(reports, peak_counts=False) >= 0.96
    west = yearly_means(reports, "San Francisco")
    assert west[2000] > 0 > west[2001]
