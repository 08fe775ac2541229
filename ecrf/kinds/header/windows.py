"""The windows of a new header model, over the columns of `words`, `features` and `languages`."""

# These windows identify particular words, so the shipped model keeps their weights only for common words.
WORD_WINDOWS = (
    *("word", "word[-1]", "word[1]", "word[-2]", "suffix", "word[-1] gap_before", "word gap_after", "phrase_first"),
    "line_first",
)
TEXT_WINDOWS = (
    *("", "shape", "kind", "kind[-1] kind", "kind kind[1]", "kind[-2] kind[-1]", "kind[1] kind[2]"),
    *("gap_before", "gap_after", "gap_before shape", "shape gap_after", "kind[-1] gap_before form"),
    *("form gap_after kind[1]", "form[-1] form form[1]", "as_name", "as_text", "name_odds form"),
    *("name_odds[-1] gap_before", "gap_after name_odds[1]", "as_name[1] phrase_edge", "as_name[-1] phrase_edge"),
    *("phrase_length phrase_edge phrase_sort", "phrase_case phrase_length", "phrase_emission phrase_edge"),
    *("phrase_places phrase_edge", "phrase_matter", "phrase_digits phrase_dashed", "phrase_opened_by phrase_closed_by"),
    *("phrase_sort phrase_next_sort phrase_edge", "phrase_sort phrase_previous_sort phrase_edge"),
    *("phrase_next_sort phrase_after_next_sort phrase_closed_by", "phrase_previous_opening", "phrase_next_opening"),
    *("line_length line_sort", "line_case", "line_emission", "line_places", "line_matter", "line_holds line_sort"),
    *("line_opening", "line_lead line_sort", "line_closed_by line_edge", "line_sort line_next_sort line_edge"),
    *("line_sort line_previous_sort line_edge", "line_sort line_next_sort line_after_next_sort"),
    *("line_next_opening line_edge", "line_previous_opening line_edge", "line_number line_sort"),
    *("heading heading_lines", "heading line_sort", "is_heading kind", "is_heading[-1] kind[-1]", "told form"),
    *("mark", "mark[-1]", "mark[1]", "last_mark", "last_mark phrase_sort", "line_edge stop_after breaks_after"),
    *("line_edge stop_before breaks_before", "heading phrase_sort institutions"),
    *("abstracts keywords introductions", "institutions names line_sort", "prose abstracts"),
)
VISUAL_WINDOWS = (
    *("dressed", "size", "style size", "raised form", "raised[-1] raised raised[1]", "raised distance"),
    *("change gap_before", "change[1] gap_after", "change distance", "change[1] distance[1]", "distance"),
    *("distance[1]", "indent line_edge", "indent[1] short line_edge", "top", "top size", "left width", "centred width"),
    *("rank", "rank rivals top", "rank sub_sort", "rank sub_length", "rank sub_edge", "from_prominent"),
    *("from_prominent line_sort", "from_prominent sub_edge", "sub_edge", "sub_edge line_edge sub_lines"),
    *("sub_length sub_sort", "sub_emission", "sub_places", "sub_matter", "sub_holds sub_sort", "sub_opening"),
    *("sub_case sub_lines", "sub_sort sub_next_sort sub_edge", "sub_sort sub_previous_sort sub_edge"),
    *("sub_next_opening", "sub_previous_opening", "sub_line line_sort", "sub_step", "sub_lead sub_sort"),
    *("heading heading_subs", "heading heading_subs sub_edge", "paragraphs sub_length abstracts", "paragraphs width"),
    *("rank sub_next_sort sub_after_next_sort", "rank next_rank", "rank previous_rank", "previous_rank sub_sort"),
    *("sub_edge stop_after change[1]", "sub_edge sub_sort line_edge", "paragraphs style size introductions"),
    *("breaks_before sub_edge stop_before", "breaks_after sub_edge stop_after", "sub_edge heading"),
    "sub_edge sub_lines",
    *("alike", "alike alike_amount", "alike phrase_sort", "alike_amount rank"),
)
# These bear on titles and bylines, and the shipped model has their weights only for those fields.
TITLE_WINDOWS = (
    # Bylines
    *("byline_cue form line_edge", "byline_cue[-1] line_edge[-1] gap_before", "byline_cue[1] gap_after"),
    *("byline_cue phrase_place", "byline_cue[-1] phrase_place[-1]", "byline_cue[1] phrase_place[1]"),
    *("byline_cue as_name[1]", "byline_cue[-1] as_name", "line_byline_cue line_sort", "line_previous_byline_cue"),
    *("line_repeated line_previous_sort line_length", "line_listed gap_before phrase_sort"),
    *("line_listed gap_after phrase_sort", "line_number mark spaced_after kind[1]"),
    *(
        "line_listed line_length line_length[1] breaks_after",
        "line_listed[-1] line_length[-1] line_length breaks_before",
    ),
    *("line_leader", "line_number line_matter", "line_number phrase_digits"),
    *("line_word_length line_sort line_case", "word_length name_odds", "piece_language line_emission"),
    # Translations
    *("piece_turn piece_edge capital", "piece_next_turn piece_edge capital[1]", "piece_turn piece_previous_turn"),
    *("piece_turn line_number", "piece_turn piece_ratio piece_language"),
    *("piece_turn piece_edge", "piece_next_turn piece_edge", "piece_turn piece_opened_by piece_edge"),
    *("piece_turn line_number line_sort", "piece_language line_sort", "piece_language name_odds form"),
    *("part_turn part_ratio part_opened_by", "part_turn part_edge", "part_next_turn part_edge"),
    # Subtitles and translations, and where a title cannot end
    *("part_turn previous_rank sub_sort", "part_turn from_prominent part_edge", "piece_turn rank piece_edge"),
    *("previous_rank sub_shrink sub_sort", "previous_rank sub_step sub_edge", "from_prominent sub_emission"),
    *("from_prominent sub_sort sub_next_sort", "rank change gap_before", "rank change[1] gap_after", "rank mark"),
    *("line_previous_sort line_length step", "paragraphs part_language heading"),
)
WINDOWS = WORD_WINDOWS + TEXT_WINDOWS + VISUAL_WINDOWS + TITLE_WINDOWS
