//! Currencies, and the words that tell spending from other numbers.

use super::Table;

/// Where `$` means the local currency.
pub const LOCAL_DOLLARS: [&str; 9] =
    ["TWD", "USD", "HKD", "SGD", "AUD", "CAD", "NZD", "MOP", "MXN"];

/// The names that `Currency::parse` leaves alone, since in a setting they could mean several.
pub static CURRENCY_NAMES: [(Table, &str); 6] = [
    (Table::new("¥|えん"), "JPY"),
    (Table::new("pound|pounds|quid"), "GBP"),
    (Table::new("won"), "KRW"),
    (Table::new("a$"), "AUD"),
    (Table::new("s$"), "SGD"),
    (Table::new("台湾ドル|台湾元"), "TWD"),
];

pub static DOLLARS: Table = Table::new("$|dollar|dollars|bucks|ドル");

pub static SIGN: Table = Table::new(
    "$|nt$|nt|ntd|us$|hk$|a$|s$|¥|€|£|₩|฿|台幣|新台幣|日幣|美金|港幣|人民幣|usd|twd|jpy|eur|\
     gbp|hkd|cny|rmb|krw|thb|sgd|aud|cad|chf",
);

pub static UNIT: Table = Table::new(
    "元|元整|塊|塊錢|圓|台幣|日圓|日幣|日元|美金|美元|歐元|英鎊|港幣|人民幣|韓元|泰銖|\
     円|えん|ドル|米ドル|台湾ドル|台湾元|ユーロ|ポンド|ウォン|バーツ|\
     $|€|£|dollar|dollars|bucks|euro|euros|pound|pounds|quid|yen|won|baht|nt|ntd|usd|twd|jpy|\
     eur|gbp|hkd|cny|rmb|krw|thb|sgd|aud|cad|chf",
);

pub static NO_UNIT: Table = Table::new("元旦|元宵|塊蛋糕|塊肉|塊豆腐|塊麵包|pounds of|pound of");

pub static COUNTER: Table = Table::new(
    "個|次|人|天|分|杯|份|張|本|件|顆|公|樓|號|回|枚|%|times|people|days|hours|minutes|mins|\
     kg|km|lbs|miles|steps|percent|pages",
);

pub static SPENDING: Table = Table::new(
    "早餐|午餐|晚餐|中餐|早午餐|宵夜|消夜|早飯|午飯|晚飯|點心|下午茶|便當|飯|麵|水餃|火鍋|\
     壽司|滷味|雞排|漢堡|披薩|蛋糕|零食|水果|買菜|咖啡|拿鐵|飲料|奶茶|珍奶|茶|豆漿|牛奶|啤酒|\
     聚餐|外送|超商|超市|全聯|全家|好市多|麥當勞|星巴克|計程車|小黃|捷運|公車|客運|高鐵|台鐵|\
     火車|地鐵|打車|加油|油錢|停車|交通|儲值|票|房租|租金|費|電話費|手機費|掛號費|保險|稅|\
     文具|書|衣服|鞋|日用品|衛生紙|藥|掛號|看診|剪髮|剪頭髮|電影|禮物|住宿|飼料|貓砂|網購|\
     ランチ|朝食|昼食|夕食|ご飯|ごはん|弁当|コーヒー|カフェ|ラーメン|パン|おやつ|飲み会|\
     飲み物|ビール|外食|コンビニ|スーパー|タクシー|電車|バス|新幹線|ガソリン|駐車|家賃|代|\
     料金|薬|映画|美容院|買い物|チャージ|\
     breakfast|lunch|dinner|brunch|coffee|latte|tea|snack|snacks|drinks|beer|wine|pizza|\
     burger|sandwich|sushi|takeout|food|groceries|grocery|milk|bread|taxi|cab|uber|lyft|bus|\
     train|metro|subway|fare|gas|petrol|fuel|parking|toll|ticket|tickets|rent|bill|\
     electricity|insurance|fee|subscription|haircut|movie|book|books|clothes|shoes|gift|\
     pharmacy|medicine|hotel|laundry|starbucks",
);

pub static INCOME: Table = Table::new(
    "薪水|薪資|工資|月薪|發薪|獎金|年終|收入|進帳|入帳|稿費|股利|股息|利息|退款|退稅|收到|賺|\
     中獎|給料|給与|ボーナス|賞与|収入|入金|報酬|売上|配当|返金|バイト代|\
     salary|paycheck|wages|bonus|income|refund|dividend|got paid|received|earned",
);

pub static PAID_OUT: Table = Table::new("付|繳|帳單|払|bill|tax");

pub static SPENT: Table =
    Table::new("花了|花|買了|付了|繳了|刷了|使った|払った|買った|かかった|spent|paid|bought");

/// Numbers that are no sums of money.
pub static MEASURE: Table = Table::new(
    "號|號碼|密碼|代碼|編號|驗證碼|分機|電話|手機|房間|車位|座位|樓|體重|身高|體溫|體脂|血壓|\
     血糖|心跳|步數|里程|分數|成績|尺寸|頁|年齡|溫度|統編|熱量|路線|\
     番号|番|暗証|パスワード|部屋|内線|身長|血圧|歩数|点数|サイズ|カロリー|\
     room|code|pin|password|number|no|ext|extension|phone|gate|seat|floor|level|locker|flight|\
     weight|weigh|height|pressure|pulse|steps|score|page|chapter|size|age|mileage|zip|version|\
     spot|platform|route|calories|id",
);

/// Money that has not moved.
pub static NOT_SPENT: Table = Table::new(
    "預算|報價|欠|借|餘額|剩|售價|定價|原價|特價|價格|漲|想買|目標|予算|見積|残高|貸し|借り|\
     値段|budget|quote|quoted|owe|owes|lent|borrowed|balance|price|costs|worth",
);

pub static ARITHMETIC: Table = Table::new(
    "+|*|×|÷|=|%|折|各|每|平分|均分|分攤|一半|一人|找零|割|ずつ|半分|split|each|per|half|tip|\
     off|plus|minus",
);

/// What makes a calculation of the numbers on either side of it.
pub static OPERATOR: Table =
    Table::new("+|-|−|*|x|×|✕|✖|/|÷|乘|乘以|除|除以|かける|わる|times|divided by");

pub static MONEY_TIE_FIRST: Table = Table::new(
    "我|的|剛|剛剛|剛才|花了|買了|付了|繳了|と|の|を|使った|払った|かかった|でした|です|\
     だった|i|just|spent|paid|bought|on|for|a|and",
);

pub static MONEY_TIE_LAST: Table = Table::new(
    "花了|花|共|總共|一共|付了|是|了|的|は|に|で|が|を|was|were|cost|for|is|came to|-|–|—",
);
