"""What walls say, in the languages met most. Patterns are in lower case, and are matched against lower case.

Wording never decides alone: a post may say any of this. The judges ask where it stands and how little else there is.
"""

import re


def _any(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives))


# The whole of a title, or of one part of it between separators.
NOT_FOUND_TITLE = re.compile(
    r"(?:(?:o+ps|whoops|sorry|uh.oh|hoppla|ups|oups|error|erreur|fehler|errore?|erro|ошибка|http|40[4]|410)\W*)*(?:"
    r"(?:error|erreur|fehler|erro|ошибка|http)? ?404(?: error| page)?|"
    r"(?:(?:the|this|that) )?(?:requested )?(?:(?:page|file|post|article|content|document|url|site|resource) )?"
    r"(?:you.{0,30} )?(?:was |is )?(?:not found|(?:can.?t|cannot|could ?n.t|could not) be found|"
    r"does ?n.t exist|does not exist|no longer (?:exists|available))|"
    r"(?:this )?(?:page|content) (?:is ?n.t|is not|not) available|nothing (?:was )?(?:found|here)|"
    r"we (?:can.?t|cannot|could ?n.t|could not) (?:seem to )?find (?:th\w+|what) .{0,40}|"
    r"(?:die |diese )?(?:seite )?(?:wurde |konnte )?(?:leider )?nicht gefunden(?: werden)?|"
    r"(?:cette )?page (?:est )?(?:introuvable|non trouvée|n.existe pas)|"
    r"p[aá]gina (?:no|não|non) (?:encontrada|trovata)|pagina niet gevonden|sidan (?:hittades inte|kunde inte hittas)|"
    r"(?:strona nie (?:została )?znaleziona|nie znaleziono strony)|sayfa bulunamadı|страница не найдена|"
    r"(?:页面|頁面|网页)(?:不存在|未找到|找不到了?)|找不到(?:页面|頁面|网页)|"
    r"(?:お探しの)?ページ[がは]見つかりません(?:でした)?|"
    r"페이지를 찾을 수 없습니다|الصفحة غير موجودة"
    r")(?:\W*404)?\W*"
)
NOT_FOUND_TEXT = _any(
    r"(?:page|url|post|file) (?:that )?(?:you.{0,30} )?(?:was not found|"
    r"(?:can.?t|cannot|could ?n.t|could not) be found)",
    r"(?:page|url) (?:that )?(?:you.{0,30} )?(?:does ?n.t exist|does not exist|no longer exists)",
    r"(?:can.?t|cannot|could ?n.t|could not) (?:seem to )?find (?:the|that|this) page|nothing was found at this",
    r"seite.{0,40}(?:nicht gefunden|existiert (?:leider )?nicht)|page.{0,40}(?:n.existe (?:pas|plus)|introuvable)",
    r"p[aá]gina.{0,40}(?:no|não) existe|страниц.{0,30}не (?:найдена|существует)|页面不存在|ページ.{0,10}見つかりません",
)
ERROR_TITLE = re.compile(
    r"(?:(?:error )?50[0-4]\W*)?(?:internal server error|bad gateway|gateway time-?out|"
    r"service (?:temporarily )?unavailable|(?:site |website )?(?:is )?(?:under|down for) maintenance|"
    r"error establishing a database connection|wartungsarbeiten|site en maintenance)\W*"
)
BOT_TITLE = _any(
    r"just a moment|one moment,? please|attention required|one more step|access (?:to this page has been )?denied",
    r"are you (?:a )?(?:robot|human)|(?:human|bot|additional|browser) verification(?: required)?|robot check",
    r"(?:vercel )?security check(?:point)?|pardon our interruption|making sure you.re not a bot|ddos-guard|captcha",
    r"request (?:rejected|blocked)|you have been blocked|client challenge|"
    r"checking your browser.*|verif\w+ you are human",
    r"nur einen moment|zugriff verweigert|sicherheits(?:über)?prüfung|un instant|accès refusé|un momento|um momento",
    r"acc?ess?o (?:denegado|negado|negato)|один момент|доступ (?:запрещ[её]н|ограничен)|вы не робот",
    r"请稍候|安全验证|人机验证|访问验证|しばらくお待ちください",
)
BOT_TEXT = _any(
    r"(?:verify|verifying|confirm|prove) (?:that )?you(?: are|.re) (?:a human|human|not a (?:ro)?bot)",
    r"checking (?:your browser|if the site connection is secure)|unusual (?:traffic|activity) from your",
    r"complete the security check|press (?:&|and) hold|enable javascript and cookies to continue|incapsula incident",
    r"think you were a bot|make sure you.re not a robot|errors\.edgesuite\.net",
    r"dass sie (?:ein mensch|kein (?:ro)?bot(?:er)?) sind|vous (?:êtes (?:un )?humain|n.êtes pas un robot)",
    r"(?:eres|es) (?:un )?(?:ser )?humano|no eres un robot|não é um robô|non sei un robot|geen robot bent",
    r"что вы (?:не робот|человек)|(?:完成|进行)(?:安全|人机)?验证|您是真人|ロボットではない|人間であることを確認",
)
LOGIN_TITLE = re.compile(
    r"(?:(?:please|member|members|customer|user|account|secure) )?"
    r"(?:log ?[io]n|sign[ -]?(?:in|on|up)|authenti\w+ required)(?: (?:to|or|with|required|page)\b.{0,50})?\W*|"
    r"(?:anmeld(?:en|ung)|einloggen|connexion|se connecter|connectez-vous|identifiez-vous|iniciar? sesión|"
    r"inicio de sesión|acceder|entrar|iniciar sessão|accedi|inloggen|logga in|"
    r"zaloguj się|logowanie|giriş yap|вход|войти|"
    r"авторизация|(?:用户)?登[录入錄]|ログイン|로그인|تسجيل الدخول)\W*"
)
LOGIN_PATH = re.compile(r"(?:^|[/_.-])(?:log[_-]?[io]n|sign[_-]?in|authwall|sso|anmelden|connexion)(?:$|[/_.])")
LOGIN_TEXT = _any(
    r"(?:log|sign) ?in (?:or [\w ]{3,25} )?to (?:continue|view|see|read|access)",
    r"(?:must|need to|have to) (?:be )?(?:log|sign)(?:ged|ed)? ?in to (?:continue|view|see|read|access)",
    r"melden sie sich an, um|connectez-vous pour (?:continuer|voir|accéder|lire)|inici[ae] sesión para (?:ver|contin)",
    r"faça login para (?:ver|contin)|accedi per continuare|войдите, чтобы (?:продолж|просм|увид)",
    r"登录后(?:可|才能)?(?:查看|阅读|继续)|ログインが必要",
)
# Said only where the rest is withheld.
PAYWALL_CERTAIN = _any(
    r"this (?:post|article|story|content|episode) is (?:only |exclusively )?(?:available |reserved )?(?:for|to) "
    r"(?:our )?(?:\w+ )?(?:subscribers|members)",
    r"keep reading with a \d+-day free trial|the author made this story available to medium members",
    r"il vous reste [\d.,]+ ?% de cet article|(?:la )?suite (?:de cet article )?est réservée aux abonnés",
)
PAYWALL_TEXT = _any(
    r"(?:subscribe|register|sign up|upgrade|join|subscription|become a \w+|create an? (?:free )?account)\b.{0,40}"
    r"to (?:continue|keep) reading(?! and get access to the full archive)",  # that is WordPress's, on free posts
    r"^to (?:read|unlock|access|view) (?:the (?:full|rest of th\w+|entire|whole)|this) (?:story|article|post)",
    r"(?:subscri|sign (?:in|up)|log ?in|regist|member).{0,40} to (?:read|"
    r"unlock|access|view) (?:the (?:full|rest)|this)",
    r"to (?:continue|keep) reading\W.{0,40}(?:subscri|sign|log ?in|register)|subscribe to (?:read|unlock|continue)",
    r"(?:continue|keep) reading (?:\w+ \w+ )?with an? .{0,30}(?:subscription|membership|account)",
    r"already an? (?:paid )?(?:subscriber|member)\?|(?:subscribers?|members?)[ -]only (?:story|article|content)",
    r"(?:reached|used) (?:all )?(?:your|the) .{0,30}(?:limit|free (?:articles|stories))|unlock (?:this|the full) ",
    r"bereits (?:\w+-)?abonnent|weiterlesen mit|(?:jetzt|sofort|können sie|um) weiter(?:zu)?lesen|nur für abonnenten",
    r"(?:artikel|beitrag) (?:jetzt )?freischalten|exklusiv für (?:\w+ )?abonnent|"
    r"sie haben (?:bereits|schon) ein .{0,20}abo",
    r"réservée? (?:aux|à nos) abonnés|déjà abonné|abonnez-vous pour (?:lire|continuer)|pour lire la suite",
    r"(?:exclusivo|solo|sólo) para (?:suscriptores|assinantes)|para (?:seguir|"
    r"continuar) le(?:y)?endo|ya eres suscriptor",
    r"já é assinante|riservato agli abbonati|sei già abbonato|per continuare a leggere|al abonnee|alleen voor abonnees",
    r"только (?:для )?подписчик|订阅后(?:继续|可)?阅读|付费(?:后)?阅读|(?:有料)?会員限定(?:記事|です)|続きを読むには",
)
# Each of the two patterns above needs one of its words here, and looking for them is many times quicker.
CERTAIN_OFFER_WORDS = ("subscri", "member", "trial", "il vous reste", "abonn")
OFFER_WORDS = (
    *CERTAIN_OFFER_WORDS, "reading", "unlock", "limit", "free ", "abo", "lesen",
    "freischalt", "lire", "suscript", "assinante", "endo", "abbonat", "leggere", "подпис", "阅读", "会員", "続き",
    "to read", "to view", "to access",
)  # fmt: skip
JS_TEXT = _any(
    r"(?:enable|turn on|activate|allow|requires?|needs?|without|must have) javascript|turn javascript on",
    r"javascript (?:is |must be |needs to be |appears to be |seems to be )?"
    r"(?:required|disabled|enabled|turned off|not (?:available|enabled|supported))",
    r"javascript.{0,40}(?:aktivier|erforderlich|inschakel|aan te zetten|включ|有効に|활성화)",
    r"(?:aktivier|benötig|activ|habilit|abilit|attiv|nécessit|requier|włącz|включ|启用|开启|啟用).{0,30}javascript",
)
LOADING_TEXT = re.compile(
    r"\W*(?:loading|please wait|wird geladen|lädt|chargement|cargando|загрузка|加载中|読み込み中)"
)
CONSENT_TITLE = _any(
    r"before you continue.*|bevor sie (?:zu .{0,20})?(?:weitergehen|fortfahren)|avant (?:de continuer|d.accéder).*",
    r"antes de (?:continuar|ir a).*|prima di continuare.*|voordat je verdergaat.*|(?:dpg media )?privacy gate",
    r"(?:we (?:value|respect|care about) )?your privacy(?: choices)?|cookie ?(?:consent|wall|muur)|zustimmung",
)
CONSENT_TEXT = re.compile(r"cookie|consent|einwillig|zustimm|tracking|traceurs|toestemming|куки|クッキー")
ACCEPT_TEXT = re.compile(r"accept|agree|allow all|akzept|zustimm|einverstanden|acept|aceit|accett|akkoord|принять|同意")
OUTAGE_TEXT = _any(
    r"(?:down|closed|offline|unavailable) (?:for|due to) (?:\w+ )?maintenance|temporarily unavailable",
    r"(?:undergoing|performing|under) (?:\w+ ){0,2}maintenance|be back (?:online |up )?(?:soon|shortly)",
    r"domain (?:name )?(?:is|may be) (?:for sale|parked)|domain has expired|account has been suspended",
    r"wartungsarbeiten|en (?:cours de )?maintenance|en mantenimiento",
)
NO_RESULTS_TEXT = _any(
    r"\bno (?:upcoming )?(?:events|results|posts|entries|articles) (?:\w+ )?(?:scheduled|found|match)",
    r"nothing (?:matched|found)|keine (?:ergebnisse|veranstaltungen|termine|beiträge) gefunden",
    r"aucun résultat|no se encontraron resultados",
)
