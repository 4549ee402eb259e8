import pytest

from tss.search.languages import in_words, language_of, languages

ENGLISH = "Fill out PDF forms, and flatten the fields."
KOREAN = "PostgreSQL 데이터베이스를 백업하고 복원합니다."


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (ENGLISH, "English"),
        ("kubectl helm k9s", "English"),
        ("Die casting tolerances", "English"),
        ('Translate documents when the user says "翻译" or asks for a translation.', "English"),
        (KOREAN, "Korean"),
        ("把 PDF 文档翻译成英文。", "Chinese"),
        ("議事録を要約します。", "Japanese"),
        ("Создание презентаций в PowerPoint.", "Russian"),
        ("Створення презентацій і таблиць.", "Ukrainian"),
        ("Tạo và chỉnh sửa tài liệu hướng dẫn sử dụng.", "Vietnamese"),
        ("Crea facturas para los clientes con el IVA.", "Spanish"),
        ("Cria faturas para os clientes com o imposto.", "Portuguese"),
        ("Erstellt eine Rechnung für den Kunden.", "German"),
        ("Rédige une facture pour le client.", "French"),
    ],
)
def test_a_description_has_a_language(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("english", "korean", "expected"),
    [
        (0, 0, "English"),
        (0, 3, "Korean"),
        (2, 3, "Korean or English"),
        (300, 5, "English or Korean"),
        (300, 1, "English"),
    ],
)
def test_the_main_languages_are_named(english, korean, expected):
    assert in_words(languages([ENGLISH] * english + [KOREAN] * korean + [""])) == expected
