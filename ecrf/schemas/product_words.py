"""The classes of word that have a fixed part in a product's name. The fitted model decides what each class weighs.

In a table of meanings, semicolons part the meanings, and the first word names the one that its translations share.
"""

from enum import Enum, auto
from functools import cache

from ecrf.database.matching.base import FUNCTION_WORDS
from ecrf.text.folding import fold
from ecrf.text.patterns import word_set


class Part(Enum):
    """The part that a word or number has in a name."""

    WORD = auto()  # any other word
    CODE = auto()  # a model code, a part number or a bare number
    NOUN = auto()  # a common kind of thing
    EDITION = auto()  # tells sibling models apart
    ACCESSORY = auto()
    WEARER = auto()  # men, women or children
    FOOD = auto()  # Beside one of these, a colour tells products apart.
    COLOUR = auto()
    SHADE = auto()  # It is part of a colour beside one, and otherwise an ordinary word.
    SIZE = auto()
    SIZE_CUE = auto()  # comes before a size
    FOR = auto()
    WITH = auto()
    BY = auto()
    FILLER = auto()  # says nothing of which product it is


EDITIONS = (
    "plus плюс; pro про; mini мини; max макс; lite лайт; ultra ультра; prime; play; neo; se; fe; air; edge; note; go; "
    "nano; micro; slim; xt; ti; super; turbo; evo; duo; gt; rs; sport; active; classic; elite; power; force; junior "
    "jr; zero; diet; decaf decaffeinated descafeinado decafeine entkoffeiniert; intense; deluxe"
)
ACCESSORIES = (
    "case cases cover covers sleeve pouch bag holster hülle schutzhülle handyhülle tasche coque étui housse funda "
    "carcasa estuche capa capinha bolsa custodia hoes hoesje pokrowiec obal pouzdro skal husă kılıf kılıfı чехол "
    "сумка 手机壳 保护套 保護殼 ケース カバー 케이스; protector película schutzfolie displayschutz panzerglas folie "
    "pellicola screenprotector folia пленка 钢化膜 フィルム; charger ladegerät netzteil chargeur cargador carregador "
    "caricabatterie caricatore oplader ładowarka nabíječka зарядное 充电器 充電器 충전기; battery batteries akku "
    "ersatzakku batterie batería batteria accu akumulator аккумулятор 电池 バッテリー 배터리; cable kabel cabo cavo "
    "кабель 数据线 ケーブル; adapter adaptor adaptateur adaptador adattatore адаптер переходник; strap armband correa "
    "pulseira cinturino pasek ремешок 表带; mount holder bracket stand dock halterung halter soporte suporte supporto "
    "houder uchwyt держатель кронштейн 支架; filter filters filtre filtro filtr фильтр; remote fernbedienung "
    "télécommande telecomando пульт; refill cartridge toner patrone cartouche cartucho cartuccia картридж; "
    "replacement spare ersatz ersatzteil rechange repuesto recambio ricambio"
)
# Common things that shops call by several words.
_NOUNS = (
    "shoe shoes sneaker sneakers trainer trainers schuh schuhe chaussures baskets zapatillas tênis scarpe schoenen "
    "buty кроссовки; sofa couch canapé divano диван; tv television televisor téléviseur fernseher televisore "
    "telewizor телевизор; laptop notebook portátil ноутбук; headphones headphone headset earphones earbuds kopfhörer "
    "casque écouteurs auriculares fone cuffie słuchawki наушники; camera kamera cámara fotocamera aparat камера "
    "фотоаппарат; lens objektiv objectif objetivo lente obiettivo объектив; watch uhr montre reloj relógio orologio "
    "zegarek часы; kettle wasserkocher bouilloire hervidor bollitore czajnik чайник; fridge refrigerator kühlschrank "
    "réfrigérateur frigorífico geladeira lodówka холодильник; trousers pants hose pantalon calça pantaloni spodnie "
    "брюки; jumper sweater pullover pull; hoodie hoody kapuzenpullover; tshirt tee camiseta koszulka футболка; "
    "backpack rucksack mochila zaino plecak рюкзак; bookcase bookshelf bücherregal; table tisch mesa tavolo stół "
    "стол; chair stuhl chaise silla cadeira sedia krzesło стул; console konsole consola; mouse maus souris ratón "
    "мышь; keyboard tastatur clavier teclado tastiera клавиатура; speaker lautsprecher enceinte altavoz колонка; "
    "phone telefon téléphone teléfono телефон; tablet tablette планшет; jacket jacke veste chaqueta jaqueta giacca "
    "kurtka куртка; dress kleid vestido платье"
)
WEARERS = (
    "men mens man herren homme hombre masculino masculina homem uomo heren męskie męska męski pánské мужские мужской "
    "мужская 男士 男款 メンズ 남성; women womens woman ladies damen femme mujer feminino feminina mulher donna dames "
    "damskie damska damski dámské женские женский женская 女士 女款 レディース 여성; kids kid children boys girls "
    "kinder enfant enfants niño niña niños infantil bambino bambini детские детский 儿童"
)
_FOODS = (
    "tea chá herbata чай wine wein vin vino vinho wijn wino вино chocolate schokolade chocolat cioccolato шоколад "
    "rice reis riz arroz riso pepper pfeffer poivre pimienta beans lentils olives onions sugar bread rum curry coffee "
    "kaffee café caffè кофе whisky beer juice saft jus zumo suco succo сок jam marmalade oil sauce soda syrup yogurt "
    "soap candle"
)
COLOURS = (
    "black schwarz schwarze schwarzer noir noire negro negra preto preta nero nera zwart czarny czarna czarne černá "
    "černý čierny svart sort musta negru fekete siyah черный черная черное черные чорний μαύρο أسود שחור 黑色 "
    "ブラック 黒 블랙 hitam đen onyx carbon obsidian midnight; white weiß weiße weißer blanc blanche blanco blanca "
    "branco branca bianco bianca wit biały biała białe bílá bílý vit hvid valkoinen alb fehér beyaz белый белая белое "
    "белые білий λευκό أبيض לבן 白色 ホワイト 白 화이트 putih ivory pearl starlight; grey gray grau gris cinza "
    "cinzento grigio grijs szary szara šedá grå harmaa gri szürke серый серая серые 灰色 グレー 그레이 graphite "
    "graphit grafite grafito anthracite anthrazit antracite charcoal slate gunmetal; silver silber argent plata "
    "plateado prata prateado argento zilver srebrny stříbrná argintiu gümüş серебристый серебро فضي 银色 銀色 "
    "シルバー 실버 platinum titanium; gold golden doré dorado oro dourado dourada ouro goud złoty zlatá guld auriu "
    "altın золотой золотистый ذهبي 金色 ゴールド 골드 champagne bronze copper; red rot rote rouge rojo roja vermelho "
    "vermelha rosso rossa rood czerwony czerwona červená röd punainen roșu piros kırmızı красный красная أحمر אדום "
    "红色 紅色 レッド 赤 레드 burgundy bordeaux maroon coral crimson; blue blau blaue bleu bleue azul blu azzurro "
    "blauw niebieski niebieska granatowy modrá blå sininen albastru kék mavi синий синяя голубой أزرق כחול 蓝色 藍色 "
    "ブルー 青 블루 navy marine marinho indigo turquoise teal petrol cyan; green grün vert verte verde groen zielony "
    "zielona zelená grön vihreä zöld yeşil зеленый зеленая أخضر 绿色 綠色 グリーン 그린 olive khaki kaki; yellow gelb "
    "jaune amarillo amarelo giallo geel żółty žlutá gul galben sárga sarı желтый 黄色 イエロー mustard; orange "
    "naranja laranja arancione oranje pomarańczowy оранжевый 橙色 オレンジ; pink rosa rosé roze różowy růžová roz "
    "pembe розовый розовая 粉色 ピンク 핑크 fuchsia blush; purple violet violett lila lilac lilás morado violeta roxo "
    "viola paars fioletowy фиолетовый 紫色 パープル plum lavender; brown braun marron marrom castanho marrone bruin "
    "brązowy hnědá brun коричневый 棕色 ブラウン tan cognac; beige bege beżowy бежевый 米色 ベージュ sand taupe camel "
    "ecru"
)
_SHADES = (
    "dark light pale neon deep matte matt space dunkel hell foncé clair oscuro escuro claro scuro chiaro темно светло"
)
_SIZES = "xxs xs s m l xl xxl xxxl 2xl 3xl 4xl small medium large"
_SIZE_CUES = "size sz größe gr taille pointure talla tamanho tam taglia maat rozmiar velikost размер beden eu uk us"
_FOR = "for fits compatible für passend kompatibel pour para per voor dla för pentru для 适用于 适用 適用 対応 用"
_WITH = "with without incl including includes mit ohne inkl avec sans con sin com sem met z ze med cu с со без"
_BY = "by von par por"
# Words of selling and of numbering, and the kinds of a book's binding.
_FILLERS = (
    "new neu nouveau nuevo novo nuovo nieuw nowy новый original genuine official brand free shipping sale offer buy "
    "online kaufen acheter comprar купить price prices preis prix precio preço цена used refurbished unlocked "
    "desbloqueado libre bei em na w i og och color colour farbe couleur cor colore kleur kolor цвет model modell "
    "modèle modelo modello модель ref art n no nr vol volume band tome tomo том book buch livre libro livro книга "
    "part teil mark mk gen generation generación geração edition ed auflage edición edição version paperback "
    "hardcover hardback taschenbuch gebundene ausgabe broché relié poche tapa blanda dura brochura copertina "
    "flessibile rigida novel smartphone smartfon смартфон celular telefone handy"
)
# The names of the rows of a data sheet that give a variant's colour, and the brand.
_COLOUR_ROWS = "color colour farbe couleur cor colore kleur kolor barva färg culoare renk цвет 颜色 顏色 カラー 色 색상"
_BRAND_ROWS = (
    "brand manufacturer make marke hersteller marque fabricant marca fabricante produttore merk marka producent "
    "značka бренд производитель 品牌 ブランド メーカー 브랜드"
)
_FORMAT_ROWS = "format formato formaat binding einband reliure encuadernación encadernação oprawa формат переплет"
# Words in the names of further rows in which variants differ.
_VARIANT_ROWS = (
    "colors colours shade finish pattern style variant variante farbton coloris colorway colourway szín väri farve "
    "farge farba boja krāsa spalva värv χρώμα колір اللون צבע sizes grösse storlek størrelse koko méret mărime 尺码 "
    "尺寸 サイズ 사이즈 fit length width waist länge weite capacity storage memory pack count quantity menge cover"
)
# Words in the names of rows that are about one shop's offer, or that give an article's number.
_OFFER_ROWS = (
    "price preis prix precio preço prezzo цена stock availability available verfügbarkeit disponibilité "
    "disponibilidad disponibilidade наличие delivery shipping ships dispatch lieferung lieferzeit versand livraison "
    "envío entrega frete spedizione доставка seller sold verkäufer vendeur vendedor vendido продавец condition "
    "zustand état estado condizione warranty guarantee garantie garantía garantia garanzia gwarancja гарантия returns "
    "payment rating reviews rank category kategorie catégorie categoria tags sku asin id ean gtin upc isbn mpn code "
    "código kod код ref reference référence referencia referência artikelnummer артикул item article"
)
# The rows that part namesakes, as a table of meanings. A hyphen stands for a space.
_DEFINING_ROWS = (
    "author authors by written-by writer autor autorin autoren autora autores auteur auteurs autore autori författare "
    "forfatter szerző yazar автор авторы 作者 著者 저자; artist artists performer band künstler interpret artiste "
    "interprète artista artiest wykonawca исполнитель 歌手 アーティスト; composer komponist compositeur compositor "
    "compositore композитор; director directed-by regisseur regie réalisateur diretor regista reżyser режиссер; "
    "producer winery estate distillery brewery roaster erzeuger weingut winzer producteur domaine productor bodega "
    "produtor vinícola cantina; vintage jahrgang millésime añada cosecha safra colheita annata rocznik год-урожая"
)
FORMAT_ROWS, OFFER_ROWS = word_set(fold(_FORMAT_ROWS)), word_set(fold(_OFFER_ROWS))
VARIANT_ROWS = word_set(fold(f"{_COLOUR_ROWS} {_SIZE_CUES} {_FORMAT_ROWS} {_VARIANT_ROWS}"))
COLOUR_ROWS, SIZE_ROWS = word_set(fold(_COLOUR_ROWS)), word_set(fold(_SIZE_CUES))
BRAND_ROWS = word_set(fold(_BRAND_ROWS))


@cache
def list_defining_rows() -> dict[str, str]:
    """Map the folded name of each row that parts namesakes to its meaning."""
    return {fold(name): names[0] for names in map(str.split, _DEFINING_ROWS.split(";")) for name in names}


@cache
def list_word_parts() -> dict[str, tuple[Part, str]]:
    """Map each listed word, folded, to its part and its meaning."""
    plain = {Part.FILLER: f"{' '.join(FUNCTION_WORDS)} {_FILLERS}", Part.FOOD: _FOODS, Part.SIZE: _SIZES}
    plain |= {Part.SHADE: _SHADES, Part.SIZE_CUE: _SIZE_CUES, Part.FOR: _FOR, Part.WITH: _WITH, Part.BY: _BY}
    parts = {word: (part, word) for part, words in plain.items() for word in fold(words).split()}
    tables = {Part.COLOUR: COLOURS, Part.WEARER: WEARERS, Part.ACCESSORY: ACCESSORIES, Part.EDITION: EDITIONS}
    for part, table in (tables | {Part.NOUN: _NOUNS}).items():
        for words in (fold(meaning).split() for meaning in table.split(";")):
            parts |= dict.fromkeys(words, (part, words[0]))
    return parts
