"""Short reviews in several languages, written by a language model."""

_WRITTEN = {
    "en": """Great value|Too small|Fast delivery, thanks|Not worth the money|Terrible service
        Fits perfectly|Excellent|Pad thai, tiramisu, creme brulee|Los Angeles to Las Vegas|Bad wifi
        Super comfortable|Die hard fan|No pain, no gain|Rude staff|Poor quality material
        Nice hotel, great location|Never again|Chateau Margaux 2015|Product arrived damaged|ok""",
    "de": """Die Zimmer sind sehr schön und die Lage ist perfekt|Das war super, das Bad war sauber
        Sehr gut|Schnelle Lieferung|Nie wieder|Leider viel zu klein|Personal war unfreundlich
        Alles bestens, gerne wieder|Der Akku hält nicht lange|Schlechte Qualität|Bad war sauber
        Tolles Hotel|Ware kam kaputt an|Preis und Leistung stimmen|Ich bin sehr zufrieden""",
    "fr": """Très bon produit|Livraison rapide|Je recommande|Service client déplorable|Trop cher
        La chambre était sale|Le pain est excellent|Personnel très aimable|Ne fonctionne pas
        Conforme à la description|C'est parfait|Mauvaise qualité|Colis jamais reçu
        Bon rapport qualité prix|L'hôtel n'est pas propre""",
    "es": """No hay nada mejor, me encanta|Muy buen producto|Llegó roto|No lo recomiendo|Muy caro
        El personal fue muy amable|Todo perfecto|Mala calidad|La comida estaba fría|No funciona
        Buena relación calidad precio|Envío rápido|Pésimo servicio|Habitación sucia y ruidosa
        Volveremos sin duda""",
    "it": """Ottimo prodotto|Spedizione veloce|Non lo consiglio|Personale molto gentile|Troppo caro
        La camera era sporca|Tutto perfetto|Pessima qualità|Non funziona|È arrivato rotto
        Buon rapporto qualità prezzo|Colazione abbondante|Ci torneremo sicuramente
        Servizio lento e scortese|L'albergo è bellissimo""",
    "pt": """Adorei ficar no hotel, tudo perfeito|Muito bom|Entrega rápida|Não recomendo|Muito caro
        O quarto estava sujo|Ótimo produto|Péssimo atendimento|Chegou quebrado|Não funciona
        Gostei muito da comida|Funcionários muito simpáticos|Produto de má qualidade
        Ainda não recebi o pedido|Voltaremos com certeza""",
    "nl": """Snelle levering|Heel goed product|De kamer was vies|Niet tevreden|Vriendelijk personeel
        Het eten was lekker maar duur|Slechte kwaliteit|Ik kom zeker terug""",
    "pl": "Bardzo dobry produkt|Szybka dostawa|Nie polecam tego hotelu|Pokój był brudny",
    "tr": "Çok güzel bir ürün|Kargo çok geç geldi|Hiç memnun kalmadım|Oda temiz değildi",
    "id": "Barang bagus sekali|Pengiriman sangat cepat|Kamar kotor dan bau|Saya tidak puas",
    "ru": "Очень хороший товар|Доставка была долгой|Не рекомендую|Номер был грязный",
    "ar": "الخدمة ممتازة|الغرفة كانت متسخة|التوصيل تأخر كثيرا|لا أنصح به",
    "he": "השירות היה מצוין|החדר היה מלוכלך|המשלוח הגיע באיחור",
    "zh": "房间很干净，服务也很好|快递太慢了|质量很差，不推荐|这个酒店的早餐很好吃",
    "ja": "部屋がとても綺麗でした|配送が遅すぎます|スタッフの対応が良かったです|品質が悪い",
    "th": "ห้องพักสะอาดมาก|พนักงานบริการดี|ส่งของช้ามาก|อาหารอร่อยและราคาไม่แพง",
    "ko": "배송이 너무 느려요|방이 깨끗했어요|직원들이 친절합니다",
}
REVIEWS = {
    language: [text.strip() for line in texts.splitlines() for text in line.split("|")]
    for language, texts in _WRITTEN.items()
}
