//! The words of undo, help, settings and small talk.

use super::Table;

pub static UNDO: Table = Table::new(
    "復原|還原|撤銷|撤回|收回|取消|上一步|回上一步|取消上一步|取消剛剛的|復原上一步|\
     復原上一筆|恢復|\
     取り消し|取消し|取り消して|取り消す|とりけし|元に戻す|元に戻して|もとに戻す|戻して|\
     キャンセル|今のなし|\
     undo|/undo|undo that|undo it|undo last|revert|revert that|cancel|cancel that|\
     scratch that",
);

pub static HELP: Table = Table::new(
    "說明|幫助|使用說明|怎麼用|如何使用|指令|功能|教學|你會什麼|你會做什麼|做什麼|你能做什麼|\
     ヘルプ|使い方|使い方を教えて|何ができる|何ができるの|何ができますか|\
     help|/help|/start|?|commands|usage|what can you do|how does this work|how do i use this",
);

pub static GREETING: Table = Table::new(
    "你好|您好|妳好|嗨|哈囉|早安|午安|晚安|安安|謝謝|謝啦|謝了|多謝|感謝|感恩|辛苦了|掰掰|\
     拜拜|再見|\
     こんにちは|こんばんは|おはよう|おやすみ|ありがとう|ありがと|どうも|お疲れ様|お疲れさま|\
     おつかれ|さようなら|またね|\
     hi|hello|hey|good morning|good afternoon|good evening|good night|goodnight|thanks|\
     thank you|thx|cheers|bye|goodbye",
);

pub static GREETING_TAIL: Table = Table::new(
    "你|妳|啦|喔|啊|囉|ございます|ございました|なさい|です|ね|ー|there|so much|very much|\
     a lot",
);

pub static ASSENT: Table = Table::new(
    "好|好的|好喔|嗯|收到|了解|知道了|讚|はい|うん|わかった|ok|okay|cool|great|nice|got it",
);

pub static SETTING_TIE: Table = Table::new(
    "把|我的|預設|改成|改為|改用|改|設成|設為|設定為|設定成|設定|切換到|切換成|切換為|切換|\
     換成|用|是|跟我|以後|\
     を|は|で|に|して|する|変更|変えて|設定|切り替えて|\
     set|change|switch|use|my|the|default|to|is|in|me|=",
);

pub static ZONE: Table = Table::new("時區|タイムゾーン|timezone|time zone");

pub static LANGUAGE: Table = Table::new(
    "語言|說|講|回答|回覆|改用|切換到|切換成|言語|話して|答えて|返事して|language|speak|reply|\
     answer|talk|switch to",
);

pub static CURRENCY: Table = Table::new("幣別|貨幣|幣種|通貨|currency");

pub static CHINESE: Table =
    Table::new("中文|繁體中文|繁中|國語|華語|中国語|chinese|traditional chinese|mandarin|zh-tw|zh");

pub static JAPANESE: Table = Table::new("日文|日語|日本語|japanese|ja");

pub static ENGLISH: Table = Table::new("英文|英語|english|en");

pub static I_AM_IN: Table = Table::new(
    "我在|我現在在|我人在|我目前在|我現在人在|i'm in|im in|i am in|i'm now in|i am now in|\
     i'm back in|i'm currently in",
);

pub static ARRIVED_IN: Table = Table::new(
    "我到|我回到|我回|我搬到|landed in|i landed in|arrived in|i've arrived in|i moved to|\
     back in",
);

pub static AM_HERE: Table = Table::new("にいます|にいる");

pub static ARRIVED_HERE: Table =
    Table::new("に着いた|に着きました|に来た|に来ています|に戻った|に引っ越した");

pub static NOW: Table = Table::new("了|現在|今|今は|いま|私は|now|right now|the");
