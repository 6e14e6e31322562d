# How a chat ends, in the Spanish of Spain and Latin America. The notation is in docs/phrases.md.
# Every pack applies to every message: check that a new word is harmless in the other languages.
groups:
  goodbye:
    phrases:
      - (adiós|chau|chaucito|chaito|^chao$|(bueno|ok|gracias|listo) chao)
      - hasta (luego|pronto|la próxima$|otra$)
      - (^|bueno |venga |ok |vale |gracias )(hasta mañana|nos vemos|un abrazo|un beso)$
      - (cuídate|cuídese|cuídense)( mucho| tú también|)$
      - que (descanses|descanse$|te vaya bien|le vaya bien$)
      - que (tengas|tenga|pases|pase) (una |un |)(buena|buen|linda|lindo) (noche|tarde|día|turno)
      - (gracias|bueno|vale|dale)(,| y|) buenas noches$
    unless:
      # Reported goodbyes
      - (dijo|dice|dije|decir|decirle|decirme|un|el|último) (adiós|chau|hasta luego|cuídate)
      - adiós a (mi|mis|la|las|los)
      # A suicidal farewell does not complete a chat
      - (adiós|chau)(,|) (para siempre|mundo|vida)

  greeting_or_goodbye:
    phrases:
      - ^(buenas noches|buena noche|feliz noche)$

  thanks:
    phrases:
      - (gracias|grasias|grax|grcs|graciaz)
      - (te|le|se) (lo |)agradezco
      - (muy|estoy) (agradecido|agradecida)( contigo| con usted|)$
      - me (ayudaste|has ayudado|ayudó mucho hablar|sirvió mucho$|hizo bien hablar)
      - dios (te|se) lo pague
      - ^muy amable$
    unless:
      # Blame, sarcasm and idiom
      - gracias (por nada|a dios|a él|a ella|a ellos|a eso|a mi|a mis|a que)
      - no gracias
      - gracias por (preguntar|responder|contestar|esperar)
      - (no|nunca|tampoco) me (ayudaste|has ayudado|ayudó|sirvió|hizo bien)
      # Reported thanks
      - (las|ni|un|dijo|decir|dice) gracias

  leaving:
    phrases:
      - (me tengo (que|q|k) ir|tengo (que|q|k) irme|debo irme)( ya| ahora| a dormir| a clase|)$
      - (^|bueno |ya |ok )(te|le|los) dejo( ya| por hoy|)$
      - te dejo (que|q|porque) (entro|tengo|me voy|llegó)
      - (^|bueno |ya |ok |mejor )me voy a (dormir|acostar|la cama|cenar|clase)( ya|)$
      - (^|bueno |ya )me (voy yendo|desconecto|retiro)$
      - (lo dejamos|dejémoslo) (aquí|acá|por hoy)
    unless:
      - (no|siempre|cuando) (me tengo|tengo que irme|debo irme|me voy a)

  closing:
    phrases:
      - (voy a|vamos a|procedo a|podemos) (cerrar|finalizar|terminar) * (conversación|chat|sesión)
      - (cierro|finalizo|doy por finalizada|doy por terminada) (el|la|este|esta) (conversación|chat|sesión)
      - (lo dejamos|dejarlo|dejémoslo|lo dejemos) (aquí|acá|por hoy)
      - (vayamos cerrando|ir cerrando|antes de despedirnos|me despido|te dejo descansar)
      - llegando al final de * (conversación|chat|sesión)
      - (cuídate|cuídese)( mucho|)$
      - (hasta pronto|hasta luego|que descanses|fue un gusto acompañarte)
      - (vuelve|volvé|escríbenos|escribinos) cuando (quieras|lo necesites)
    unless:
      - no (voy a|vamos a|cierro|me despido|tenemos que dejarlo)
    not_before:
      - (en cualquier momento|cuando tú quieras)

  inactivity_notice:
    phrases:
      - (por|debido a la) inactividad
      - no (he|hemos) (recibido|tenido) (tu |su |)(respuesta|noticias|mensajes)
      - (como no|ya que no) (contestas|respondes|contestás|respondés|recibo respuesta)
      - parece que (te has desconectado|te desconectaste|ya no estás$)
      - hace * que no (recibo mensajes|sé de ti|te leo)
