"""Each site's genre keys, category names and common tags, as our genres."""

from collections.abc import Sequence
from functools import cache

from nicofilter.text import fold_letters

# Niconico's keys, labels, ranking keys and old categories, then YouTube's categories, then tags.
_NAMES = {
    "politics": "society_politics_news,社会・政治・時事,lzicx0y6,政治,News & Politics,ニュースと政治,"
    "Nonprofits & Activism,非営利団体と社会活動,news,ニュース,時事,国会,国会中継,選挙,経済,国際,国内,外交",
    "cooking": "料理,lq8d5918,food,グルメ,レシピ,お菓子,お菓子作り,飯テロ,酒,大食い,ニコニコ料理祭",
    "animal": "動物,ne72lua2,Pets & Animals,ペットと動物,ペット,猫,ねこ,ぬこぬこ動画,犬,ハムスター,鳥,昆虫,"
    "アクアリウム,動物園,水族館",
    "train": "鉄道,電車,新幹線,迷列車で行こうシリーズ,前面展望,鉄道模型,発車メロディ",
    "sports": "スポーツ,4w3p65pf,野球,プロ野球,高校野球,MLB,サッカー,相撲,競馬,格闘技,プロレス,"
    "バスケットボール,テニス,フィギュアスケート,F1",
    "game": "ゲーム,4eet3ca4,実況プレイ動画,TRPG,Gaming,ゲーム実況,ゆっくり実況プレイ,RTA,TAS,将棋,麻雀",
    "anime": "アニメ,zc49b03a,Film & Animation,映画とアニメ",
    "music": "music_sound,音楽・サウンド,wq76qdin,dshv5do5,1ya6bnqd,6r5jr8nd,音楽,演奏してみた,歌ってみた,"
    "VOCALOID,ボカロ,ニコニコインディーズ,作業用BGM",
    "dance": "ダンス,6yuf530c,p1acxuoz,踊ってみた,MMD,MikuMikuDance",
    "vehicle": "乗り物,3d8zlls9,車載動画,Autos & Vehicles,自動車と乗り物,自動車,バイク,飛行機",
    "travel": "traveling_outdoor,旅行・アウトドア,k1libcse,旅行,Travel & Events,旅行とイベント,キャンプ,登山",
    "nature": "自然,24aa8fkw,釣り,園芸",
    "technology": "technology_craft,技術・工作,n46kcz9u,ニコニコ技術部,ニコニコ手芸部,作ってみた,"
    "Science & Technology,科学と技術,Howto & Style,ハウツーとスタイル",
    "education": "commentary_lecture,解説・講座,v6wdx6p5,ニコニコ動画講座,歴史,科学,教育,ゆっくり解説",
    "entertainment": "エンターテイメント,8kjl94d9,6mkdo4xd,e2bi9pt8,エンタメ,VTuber,"
    "バーチャル,Comedy,コメディ",
    "radio": "ラジオ,oxzi6bje,People & Blogs,ブログ,雑談",
}


@cache
def _genres() -> dict[str, str]:
    return {
        name: genre for genre, names in _NAMES.items() for name in fold_letters([genre, *names.split(",")])
    }


def genres_named(names: Sequence[str]) -> list[str]:
    """The genres of those keys, categories or tags that have one."""
    known = _genres()
    return [known[name] for name in map(str.strip, fold_letters(names)) if name in known]
