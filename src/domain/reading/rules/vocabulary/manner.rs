//! Courtesies, particles, and the signs that a message is not as simple as it looks.

use super::Table;

pub static COURTESY: Table = Table::new(
    "請你|請|麻煩你|麻煩|幫我|幫忙|替我|欸|嘿|那就|對了|啊|呃|順便|\
     すみません|ねえ|ちょっと|あと、|えっと|\
     please|pls|plz|hey|hi|hello|ok|okay|just|also|oh|kindly|i want you to|i need you to|\
     i'd like you to|i would like you to",
);

pub static CAN_YOU: Table = Table::new(
    "你可以|可以|可不可以|你能|能不能|能否|能幫我|可否|\
     can you|could you|would you|will you|can u",
);

pub static WOULD_YOU: Table = Table::new(
    "好嗎|好不好|可以嗎|好|可以|\
     ください|下さい|くれ|くれる|くれない|くれます|くれますか|くれません|くれませんか|\
     くれないか|くれるかな|もらえる|もらえます|もらえますか|もらえませんか|もらえるかな|\
     もらえない|いただけますか|ほしい|欲しい|ほしいです|欲しいです|ちょうだい|お願い|おねがい|\
     お願いします|よろしく|\
     for me",
);

pub static SOFTENER: Table =
    Table::new("謝謝|感謝|吧|喔|哦|唷|啦|啊|呀|囉|ね|よ|please|pls|thanks|thank you");

pub static QUESTION_MARK: Table = Table::new("?|嗎|呢");

/// Words whose first or last character would pass for a particle or a courtesy.
pub static INTACT: Table = Table::new(
    "請假|請款|請客|請帖|請教|請求|要求|要點|在地|在職|把手|將軍|到期|到貨|為了|的確|有機|\
     有線|有氧|目的|酒吧|網吧|重要|需要品|摘要|主要|現在|報到|簽到|遲到|收到|做好|弄好|買好|\
     繳好|寫好|你好|上班|上課|上傳|上台|上網|上海|中午|中心|中文|中秋|中醫|和平|跟進|了解|\
     個人|個資|是否|給付|\
     はがき|はさみ|はちみつ|はんこ|にんじん|にんにく|のり|のど|のみ|でんき|でんわ|とうふ|\
     とんかつ|とり|がん|もの|こども|もも|かに|うどん|しゃぶ|しょうゆ|ししゃも|おでかけ|きのこ|\
     しごと|てんぷら|たまご|たばこ|はは|\
     a/c|on-call|on call|check in|log in|sign in|turn on|to do|for sale",
);

/// What ties the words to a command before them.
pub static TIE_FIRST: Table = Table::new(
    "把|將|要|說|關於|有關|一下|的|在|為|到|我要|我有|我需要|\
     を|に|の|で|は|私に|私の|\
     to|that|about|of|for|me|i need to|i have to|i have|saying|called|titled",
);

/// What ties the words to a command after them.
pub static TIE_LAST: Table = Table::new(
    "的|的時候|時候|這件事|的事|到|在|把|將|要|為|\
     を|に|と|は|が|の|って|という|として|のを|ことを|のことを|こと|について|ように|よう|から|\
     私に|\
     to|for|on|in|at|as|into|onto|from|about|and|by|off",
);

/// What is left in front when a time has been cut out.
pub static TIME_TIE: Table = Table::new("的|在|に|の|は|から|まで|までに|'s|-");

pub static CLAUSE_BREAK: Table =
    Table::new(", |。|;|\n|?|!|. |但是|不過|可是|然後|けど|but|and then");

/// Corrections, conditions and forwarded text.
pub static COMPLICATION: Table = Table::new(
    "不對|不是|打錯|說錯|更正|還是|或|如果|要是|除了|除非|取消|轉傳|轉寄|您好|您已|通知您|\
     提醒您|她的時間|他的時間|對方時間|\
     じゃなく|ではなく|間違|やっぱ|訂正|もし|たら|なら|以外|転送|お世話になって|\
     oops|actually|i mean|no wait|instead|if|unless|except|or|fwd|forwarded|her time|his time|\
     their time",
);

pub static REFERENCE: Table = Table::new(
    "它|他|她|那個|這個|那件|這件|那筆|這筆|那場|這場|那堂|那張|這些|那些|剛剛|剛才|上次|同樣|\
     一樣|這|那|\
     それ|これ|あれ|その|この|あの|さっき|前回|同じ|例の|彼|\
     it|that|this|them|those|these|him|her|he|she|they|same|there|the last one",
);

/// A time that hangs on some other event.
pub static RELATIVE: Table = Table::new(
    "之前|以前|提前|之後|以後|前|後|時候|到時|晚點|等一下|等等|待會|あとで|とき|時に|before|\
     after|ahead|prior|when|until|later|soon|advance",
);

pub static SEVERAL: Table =
    Table::new("所有|全部|都|和|以及|全て|すべて|全部|all|every|everything|both|any");

pub static VENTING: Table = Table::new(
    "累死|好累|很累|超累|真累|累爆|好煩|很煩|超煩|煩死|真煩|氣死|好氣|崩潰|厭世|無聊|好睏|\
     想睡|睡不著|失眠|好餓|餓死|好熱|好冷|熱死|冷死|傻眼|無言|心情|難過|開心|好慘|倒楣|受不了|\
     不想|竟然|居然|終於|好貴|太貴|唉|哈哈|嗚嗚|可惡|靠北|天啊|討厭|爛透|有夠|\
     疲れ|つかれ|へとへと|しんど|だるい|眠い|ねむい|眠れ|つらい|辛い|最悪|むかつ|ムカつ|\
     イライラ|やっと|嬉し|うれし|楽しかった|悲し|暑い|寒い|やばい|ヤバ|めんどくさ|面倒くさ|\
     たくない|すぎる|すぎた|すぎて|\
     ugh|argh|sigh|tired|exhausted|exhausting|the worst|hate|sucks|annoying|annoyed|bored|\
     boring|stressed|can't sleep|awake|lol|haha|omg|wtf|damn|finally|so happy|so sad|feeling|\
     i feel|can't believe|what a|sick of|fed up|awful|terrible",
);

/// A report of what has happened.
pub static BYGONE: Table = Table::new("已經|被|了一|ました|だった|でした|かった|was|were|had|went");

/// A remark about a day, not a plan for it.
pub static REMARK: Table = Table::new(
    "很|好|真|太|超|不|沒|又|了|我的|是|です|だ|ない|いい|私の|is|are|am|i'm|it's|its|hot|\
     cold|not|so|very|really|good|nice|bad|my|happy|see you",
);

pub static MEDIA: Table = Table::new(
    "播放|播客|歌單|首歌|電台|廣播|有聲書|一集|エピソード|episode|音量|再生|プレイリスト|\
     ポッドキャスト|ラジオ|オーディオブック|playlist|podcast|podcasts|radio|audiobook|volume|\
     song|songs",
);

/// Things for other assistants: weather, news, music, devices, recipes and trivia.
pub static ELSEWHERE: Table = Table::new(
    "天氣|氣溫|溫度|下雨|下雪|預報|雨傘嗎|晴天|颱風|新聞|頭條|音樂|歌|播|聲音|靜音|燈|亮|插座|\
     咖啡機|吸塵器|掃地機|煮咖啡|泡咖啡|杯咖啡|食譜|怎麼煮|怎麼做|匯率|股價|股票|笑話|遊戲|\
     首都|人口|總統|定義|等於|頻道|節目|我想聽|我要聽|\
     天気|気温|雨|雪|予報|ニュース|音楽|曲|流して|聞きたい|聴きたい|音量|ミュート|ライト|照明|\
     電気を|明かり|明るく|暗く|プラグ|ソケット|コーヒーメーカー|コーヒーを|掃除機|ルンバ|\
     レシピ|作り方|為替|レート|株|冗談|ゲーム|首都|大統領|再生|ラジオ|番組|\
     weather|forecast|temperature|rain|raining|snow|sunny|news|headlines|music|song|songs|\
     play|listen|playlist|podcast|radio|volume|mute|light|lights|lamp|lighting|brightness|\
     plug|socket|coffee machine|coffee maker|some coffee|make coffee|make me|brew|\
     vacuum cleaner|roomba|recipe|recipes|how to|exchange rate|stock|stocks|joke|game of|\
     capital of|population|president|define|definition|channel",
);
