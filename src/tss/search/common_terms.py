"""Terms by the share of public skills that hold them. From `bench.common_terms`."""

# Strings with a space on both sides of each term load faster than a dict of them is built.
COMMON_TERMS = (
    (
        0.75,
        " 1 2 3 4 5 md refer skill use ",
    ),
    (
        0.5,
        " 0 10 6 7 8 access across action add alway api appli ask avail base bash best build call"
        " case chang check code com command common complet configur confirm contain content"
        " context core cover creat current custom data default depend descript design detail"
        " differ direct document environ error everi exampl execut exist explicit fail file find"
        " first fix follow format full generat get guid handl https id identifi implement import"
        " includ input instead integr issu json keep key level list load log manag map match miss"
        " model name need never new note one oper option output pass path pattern per perform"
        " practic process product project provid python read recommend report request requir"
        " result return review rule run script see select set setup singl sourc specif start"
        " state step structur support system target task templat test time tool type updat user"
        " valid valu verifi version vs without work workflow write ",
    ),
    (
        0.25,
        " 100 15 20 30 9 accept activ actual addit agent ai alreadi analysi analyz answer app"
        " applic approach appropri architectur artifact assum audit author auto autom automat"
        " avoid b back behavior block bodi boundari break built c capabl captur categori caus"
        " checklist choos ci class claud clean clear cli collect commit compar complex compon"
        " condit connect consist constraint continu contract control convers copi correct cost"
        " count critic cross databas date debug decis defin delet deploy describ detect dev"
        " develop directori doc domain edit effect enabl end endpoint engin ensur entri evalu"
        " even event exact expect export extern extract failur fals featur field filter final"
        " flag flow focus form found framework function gap gate github go good group guidanc"
        " help high host http imag improv index inform initi insid instal instruct interact"
        " internal invok item javascript job label languag larg layer librari like limit line"
        " link live local locat logic long look loop low main make manual max mean memori mention"
        " messag method metric minim mode modifi modul monitor move multi multipl n network next"
        " node non number object observ open optim order overview packag page paramet pars"
        " pipelin plan platform point polici posit post pre prefer present prevent primari"
        " problem proceed produc profil prompt public purpos qualiti queri question quick rate"
        " rather raw re readi real reason record relat relev remov replac repositori resolv"
        " resourc respons right risk role root rout runtim s safe save say scale schema scope"
        " search second section secur self separ server servic session shape share show side"
        " signal size skip stage standard status still stop store strategi string style success"
        " summari surfac tabl tag team text three token top track treat tri trigger troubleshoot"
        " true two understand unless url usag variabl verif want warn wrong x yaml ",
    ),
    (
        0.125,
        " 11 12 16 200 25 50 60 account act adapt address advanc affect align allow alon altern"
        " analyt annot anoth anti anyth appear append approv arg argument array assert assess"
        " asset assign assumpt async attribut auth authent await awar backend background bad"
        " baselin basic batch becom belong better beyond binari bound branch brief browser budget"
        " bug bundl busi cach calcul canon carri catalog catch cd chain channel choic claim"
        " classifi click client close cloud color column combin come comment communic comparison"
        " compat compil complianc compos comprehens comput concept concret confid conflict consid"
        " consol construct consum convent convert coordin coverag creation credenti criteria cut"
        " d dashboard dataset day decid declar deep def definit deliveri depth deriv determin"
        " devic diff dimens dir disabl discov discoveri display distinct distribut done download"
        " drive driven drop duplic durat dynam e earli edg effici either element email embed"
        " empti enforc enough entir escal establish estim everyth evid except exit experi expert"
        " explain expos express extend extens f face fall fallback fast fetch fill fit folder"
        " forc four frame free fresh futur gather general generic git give global goal grep guess"
        " guidelin hand happen hard head header health helper higher histori hook hour html human"
        " ident ignor immedi impact increas independ indic individu infer info infrastructur init"
        " inject inlin inspect instanc intent interfac interpret invalid invoc io isol iter"
        " keyword know knowledg known last later latest launch layout lead learn least leav"
        " legaci length let lifecycl login lookup lower m machin maintain major mandatori mani"
        " mark markdown market materi matrix matter mcp measur mechan medium merg metadata migrat"
        " min minimum minut mismatch mix month nativ navig none normal noth null o offer offici"
        " often omit orchestr org organiz origin otherwis outcom outsid overrid own owner p pair"
        " parallel part partial password period permiss persist person phase phrase pick pin pip"
        " pitfal place plain plugin plus port possibl power pr prefix prepar prerequisit preserv"
        " price principl print priorit prioriti privat procedur program progress proper properti"
        " propos protect protocol publish pull push put r rang reach readabl receiv recent reduc"
        " region regist reject relationship releas reliabl remain remot render repeat research"
        " resolut rest retri retriev reus row safeti sampl scan scenario schedul score sdk secret"
        " semant send sensit sentenc sequenc serv sever sh shell ship short sign silent similar"
        " simpl site slow small solut someth space spec special specifi split src stabl stack"
        " stale statement static stay storag stream strong sub suggest switch syntax t take"
        " technic tell term thing threshold tier timeout timestamp titl topic total touch trace"
        " train transform transit tree trust tune turn txt typescript typic ui uniqu unit unknown"
        " util v v1 var variant view visibl visual wait way web week well window within word wrap"
        " written y yes yet zero ",
    ),
)
