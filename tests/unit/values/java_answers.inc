R"java(
parse BigNumber| ####0.|,,| 46,|46|
parse BigNumber| ###,###,###.#E00%|,,| 10350E00%|103.5|
parse BigNumber| ###,###,###E00%;-####0|,.| 5100000000E-09%|0.051000000|
parse BigNumber| #,##0|. | 330|330|
parse BigNumber| #|. | 3088|3088|
parse BigNumber| 0|,.|- 2562|-2562|
parse BigNumber|###,###,###.######E0%|.,|461.85E0%|4.6185|
parse BigNumber|#,##,##0.00E00%|.,|117950E-06%|0.0011795|
parse BigNumber|#,##,##0E00;(#,##0.00)|.,|3201.89E00|3201.89|
parse BigNumber|#,##0.000%;-####0|,,|260137,500%|2601.375|
parse BigNumber|$##0.#E00%;(#,##0.00)|,.|$74E03%|740|
parse BigNumber|$. kg;#-|,,|$6108, kg|6108|
parse BigNumber|'#'#,##,##0‰|.,|#0‰|0|
parse BigNumber|'#'#,##0.00;(#,##0.00)|.,|#7,735.8211|7735.8211|
parse BigNumber|'#'#.#E00 kg|.,|#9.4E04 kg|94000|
parse BigNumber|'#'0.;#-|.,|#6224.|6224|
parse BigNumber|'#'00000.E0 kg;-#|,.|#14637,E-15 kg|0.000000000014637|
parse BigNumber|-#,0|.,|-0|0|
parse BigNumber|-|.,|-1100|1100|
parse BigNumber|0|,,|370|370|
parse BigNumber|¤ ####0.|.,|$ 4515.|4515|
parse BigNumber|¤ ###,###,###E0|,,|-$ 0E0|0|
parse Date|DDDD-E/ZZ FFFF''ZZZZ'T'|UTC fr_FR lenient|0161-mer./+0000 0002'+0000T 0|1123200000|
parse Date|EEEE, d MMMM yyyy|GMT+05:30 de_DE strict|Sonntag, 14 Juni 2015|1434220200000|
parse Date|F-DD''|GMT+05:30 en_US strict|2-40'|3349800000|
parse Date|HH:mm:ss|Europe/Berlin en_US strict|04:19:08|11948000|
parse Date|HH:mm:ss|UTC en_US strict|09:57:53|35873000|
parse Date|HHHH-EEE-M/|Asia/Shanghai en_GB strict|0016-Sat-9/|21369600000|
parse Date|HHHH-mmYYY-w'T'|Europe/Berlin de_DE strict|0023-101999-48T|943913400000|
parse Date|KKK K'T'|UTC en_GB strict|009 9T|32400000|
parse Date|KKKK|America/Sao_Paulo en_US strict|000 0|10800000|
parse Date|M-Z MM/WWWW-|UTC en_US strict|6-+0000 06/0002-|13564800000|
parse Date|MM''|GMT+05:30 de_DE strict|08'|18297000000|
parse Date|MM-|Asia/Shanghai en_US strict|07-29|15609600000|
parse Date|MM/H-ddd''MMM-|Europe/Berlin de_DE strict|08/4-002'Aug-2|18414000000|
parse Date|MMM''d'T'|UTC en_US lenient|Sep'1T22|20995200000|
parse Date|MMM'T'MM-d''dd |UTC en_GB strict|SepT09-121'12 |21945600000|
parse Date|MMMM'T'w''ddd W MM''|UTC fr_FR strict|janvierT1'001 1 01'|0|
parse Date|S-ssss/MMM-|America/New_York es_ES lenient|482-0010/ene-22|18010482|
parse Date|SS |Asia/Shanghai es_ES lenient|060 |-28799940|
parse Date|XXX'T'|UTC en_US lenient|ZT|0|
parse Date|XXX-|America/New_York en_US lenient|-05:00-5|18000000|
parse Date|YYYY-MM-dd|Asia/Shanghai fr_FR lenient|1838-10-224|-4165545600000|
parse Date|YYYY-MM-dd|GMT+05:30 en_US strict|1780-122-28|-5996352600000|
parse Date|YYYY-MM-dd|UTC de_DE lenient|19705-04-15|559662307200000|
parse Date|YYYY-ww-u|America/New_York en_US strict|2009-17-1|1240200000000|
parse Date|ZZZYYYY-ddd|America/New_York en_US strict|-05002016-0016|1451192400000|
parse Date|a-|UTC en_GB strict|PM--|43200000|
parse Date|aa/ddd''kkkkZZ-dddd'T'|America/New_York en_US strict|PM/011'0020-0400-0011T|950400000|
parse Date|aaa-hhhh'T'KKK a-|Europe/Berlin de_DE strict|PM-0012T000 PM-|39600000|
parse Date|d/MMM''SS/|Asia/Shanghai en_US strict|23/Jul'539/|17510400539|
parse Date|d/yyy|UTC fr_FR strict|20/1999 2|916790400000|
parse Date|dd'T'mm-|America/Sao_Paulo en_US strict|08T38-|617880000|
parse Date|dd/MM/yyyy|America/Sao_Paulo en_US lenient|21/07/1987|553834800000|
parse Date|dd/MM/yyyy|America/Sao_Paulo en_US strict|21/09/201052|6282443905200000|
parse Date|dd/MM/yyyy|Europe/Berlin en_GB lenient|23/05/20926|598205858400000|
parse Date|dd/MM/yyyy|UTC en_US lenient|06/11/2024|1730851200000|
parse Date|ddMMMyyyy|GMT+05:30 en_US strict| 1Nov1991|688933800000|
parse Date|dddd''|Europe/Berlin en_US strict|0029'|2415600000|
parse Date|dddd-S SSS |Europe/Berlin es_ES strict|0016-60 060 06|1292400060|
parse Date|kkk''WWWW|GMT+05:30 en_US lenient|02'0003|851400000|
parse Date|mm''YYY-MMM/www|America/Sao_Paulo fr_FR strict|14'1785-déc./050|-5808141960000|
parse Date|mmm ddd-kkk-M KKK''|America/Sao_Paulo en_US lenient|030 030-004-4 004'|10308600000|
parse Date|ssss''mmm-|UTC es_ES strict|0059'035-|2159000|
parse Date|u'T'FFFF|America/Sao_Paulo en_US lenient|6T00093|55825200000|
parse Date|w-m'T'|GMT+05:30 fr_FR strict|45-17T|26333220000|
parse Date|ww''MMMs-WW-EEEE|Asia/Shanghai de_DE lenient|24'Jun16-03-Sonntag5 |14745616000|
parse Date|wwww ddsss'T'aa-ZZZZ'T'|UTC en_US strict|0004 21054TAM-+0000T|1728054000|
parse Date|yyyy-MM-dd HH:mm:ss Z|UTC de_DE lenient|1988-12-06 20:55:02 +0000|597444902000|
parse Date|yyyy-MM-dd HH:mm:ss Z|UTC en_US strict|1976-07-01 1:56:41 +0000|205034201000|
parse Date|yyyy-MM-dd HH:mm:ss|Asia/Shanghai en_US lenient|2313-04-17 16:59:46|10833209986000|
parse Date|yyyy-MM-dd HH:mm:ss|UTC es_ES lenient|1974-06-11 02:04:430|140148670000|
parse Date|yyyy-MM-dd hh:mm:ss|America/New_York de_DE strict|2295-12-03 08:35:48|10285104948000|
parse Date|yyyy-MM-dd hh:mm:ss|America/New_York en_US strict|1982-09-13 06:50:58|400762258000|
parse Date|yyyy-MM-dd hh:mm:ss|GMT+05:30 en_US lenient|1981-10-12 10:3:28|371709208000|
parse Date|yyyy-MM-dd'T'HH:mm:ss.SSSXXX|UTC de_DE strict|1973-07-08T12:11:36.05Z|110981496005|
parse Date|yyyy-MM-dd|America/Sao_Paulo en_US strict|1806-09-05|-5154008400000|
parse Date|yyyy-MM-dd|Europe/Berlin es_ES lenient|20131-06-14|573119964000000|
parse Date|yyyy-mm-dd|America/New_York fr_FR strict|1991-0-31|665298000000|
parse Date|yyyy-mm-dd|UTC en_US lenient|984-41-25|-31113069540000|
parse Date|yyyy-mm-dd|UTC en_US strict|165-20-03|-56960062800000|
parse Date|yyyy/GGGG|UTC en_US lenient|2019/AD-|1546300800000|
parse Date|yyyy/MM/dd HH:mm:ss.SSS|GMT+05:30 en_GB strict|2008/04/07 08:48:27.767|1207538307767|
parse Date|yyyy/|GMT+05:30 fr_FR lenient|2318/|10981765800000|
parse Date|yyyyDDD|Europe/Berlin en_US strict|194148|-911095200000|
parse Date|yyyyDDD|GMT+05:30 fr_FR strict|9007033|222068975400000|
parse Date|yyyyDDD|UTC en_GB lenient|965117|242390361600000|
parse Date|yyyyDDD|UTC en_US lenient|960120|240812784000000|
parse Date|yyyyMMddHHmmss|Asia/Shanghai en_US strict|20280428204404|1840538644000|
parse Date|yyyyMMddHHmmss|UTC en_US strict|17720106121150|-6247799290000|
parse Date|yyyyMMdd|America/New_York en_US strict|20090501 |1241150400000|
parse Date|yyyyMMdd|Europe/Berlin en_US lenient|19900306|636678000000|
parse Date|DDDDFF'T'uu''dd |GMT+05:30 de_DE strict|15701T06'06 |refused|
parse Date|EE-www'T'|Asia/Shanghai en_US lenient|Th2u-010T|refused|
parse Date|EEEE, d MMMM yyyy|Europe/Berlin en_US lenient|riday, 9 September 2005|refused|
parse Date|EEEE, d MMMM yyyy|UTC es_ES lenient|jueves 16 julio 2020|refused|
parse Date|M''M''a-kkk'T'|UTC de_DE strict|7'67'AM-001T|refused|
parse Date|WWWW|America/Sao_Paulo en_US strict|0905|refused|
parse Date|ZZFFF'T'u/|UTC en_US strict|+0000001T-/|refused|
parse Date|ZZZ'T'yyyy/hh/|UTC en_US strict|+0000T1997/055/|refused|
parse Date|dddd''|America/Sao_Paulo es_ES strict|00109|refused|
parse Date|yyyy-MM-dd HH:mm:ss|UTC fr_FR strict|2081-12-11 10:57:3905|refused|
parse Date|yyyy-MM-dd hh:mm:ss|UTC en_US strict|2021-02-03 11:06:329|refused|
parse Date|yyyy-MM-dd|UTC en_US lenient|1 985-12-01|refused|
parse Integer| #.#|. | 4388.29|4388|
parse Integer|####0|.,|-1207379040273387520|-1207379040273387520|
parse Integer|###,###,###.000|.,|17.125|17|
parse Integer|##0|,.|16|16|
parse Integer|#,##0.#E0 kg|,.|827,09E0 kg|827|
parse Integer|#;##-)|.,|14|14|
parse Integer|'#'##0.00E00%|,.|#5275,85E03%|52758|
parse Integer|'#'#.0#########;-####0|.,|#.0005|0|
parse Integer|'#'0.0##|. |#199.75|199|
parse Integer|'#'00000.#|.,|-#15791.|-15791|
parse Integer|)|.,|)0|0|
parse Integer|0.00;#-|.,|0.00|0|
parse Integer|00000.######%;(#,##0.00)|. |00000%|0|
parse Integer|00000;(#,##0.00)|.,|7902151|7902151|
parse Integer|0;E|.,|E88747981315|-88747981315|
parse Integer|E-#|.,|-E-0|0|
parse Integer|¤ ###,###,###.E00|,,|$ 91250000.E-09|0|
parse Integer|¤ 0.#%|.,|-$ 09%|0|
parse Integer|¤#;|.,|$87|87|
parse Integer|¤#|.,|$8.|8|
parse Integer|¤¤##0.0#########E00|.,|USD7.76921E03|7769|
parse Integer|¤¤#.0##E00|,,|USD.35685E-02|0|
parse Integer| #,##0.0#########|.,| .0.0028455942|refused|
parse Integer|###,###,###.######E00;(#,##0.00)|. |2 1.18E.|refused|
parse Integer|##0.000|,.|-21351,400 |refused|
parse Integer|#,##0.0##;-#|,,|0, |refused|
parse Integer|'#'####0.######%;-#|.,|#0.05%-|refused|
parse Integer|'#'####0|.,|4068|refused|
parse Integer|'#'#,##,##0.000E00‰;-####0|. |-0.000E00 |refused|
parse Integer|(#|.,|24.E0-|refused|
parse Integer|¤¤###,###,###.###### kg;(#,##0.00)|. |84|refused|
parse Integer|¤¤###,###,###|. |US,4 114 501 453|refused|
parse Integer|¤¤#,##,##0.######E00‰;(#,##0.00)|.,|81308504|refused|
parse Integer|¤¤#,##,##0|.,|USx0|refused|
parse Number| ###,###,###.######E00|.,| 94.84E00|94.84|
parse Number| .#|.,| 19.9|19.9|
parse Number| ¤¤¤|.,| USD$0|0.0|
parse Number|###,###,###.000;#-|.,|249.750|249.75|
parse Number|###,###,###.000E0|.,|4,391|4391.0|
parse Number|##0.0#########E0‰;-#|.,|366.2E3‰|366.2|
parse Number|#,##0.0#########;-#|. |10018|10018.0|
parse Number|#,##0.0#########E0 kg|,.|-1.,392936E4 kg|-13929.36|
parse Number|#.0##|,,|,0199|0.0199|
parse Number|#0x|.,|-0x|-0.0|
parse Number|$#,##,##0.###### kg;-#|,,|$402,625 kg|402.625|
parse Number|$#,##,##0.0#########E00 kg;-####0|,,|-10831,25E01|-108312.5|
parse Number|'#'0.000‰|,.|#1000000000000000000,000‰|1.0E15|
parse Number|'#'00000.0##%;-#|.,|#427768.0%|4277.68|
parse Number|.0######### kg;-#|.,|-8215586670988.0|-8.215586670988E12|
parse Number|.0##|.,|.008|0.008|
parse Number|0|.,|-417012|-417012.0|
parse Number|¤ #,##0E0 kg;-####0|. |-472E12|-4.72E14|
parse Number|¤ #.000‰;#-|.,|$ 4883380.000‰|4883.38|
parse Number|¤.|. |-$0.|-0.0|
parse Number|¤¤###,###,###.0## kg;-#|.,|USD.50 kg|0.5|
parse Number|¤¤###,###,###.0#########;#-|,.|45|-45.0|
parse Number|####0.######E00%;-#|,.|604128E3|refused|
parse Number|#,##0.0#########%;-#|.,|10,875.0%-|refused|
parse Number|#,#.|,,|1,6,0,1, |refused|
parse Number|#x |.,|E|refused|
parse Number|$#,##,##0.00E0|.,|$60.55E-x|refused|
parse Number|%0;# 00|.,|629|refused|
parse Number|(##|,,|-0632,11|refused|
parse Number|.00;(#,##0.00)|.,|79.,0|refused|
parse Number|0.#;#-|.,|5939.3xE|refused|
parse Number|¤ #,##,##0E0%|.,|$ 9.06474E1 2%|refused|
parse Number|¤ 0E0%|.,|$ 2E%|refused|
parse Number|¤¤#,##,##0.0##|,.|0-E|refused|
print BigNumber| ##0‰;-####0|.,|-1559782.79898832|-1559782799|
print BigNumber| #,##,##0. kg;#-|.,|1021896299728776571717| 1,021,896,299,728,776,571,717. kg|
print BigNumber| 0;#E¤(|.,|5134364110808.18| 5134364110808|
print BigNumber|####0.00|.,|3408777578153314907296022.9|3408777578153314907296022.90|
print BigNumber|###,###,###.#|.,|-0.00000002|-0|
print BigNumber|###,###,###E00|.,|-1661336025211.41|-1661.33603E09|
print BigNumber|##0.00E0 kg;#-|. |-3.19|3.19E0|
print BigNumber|#,##,##0%|.,|234618.792844545|23,461,879%|
print BigNumber|#,##0;-#|.,|84871526005401.15|84,871,526,005,401|
print BigNumber|#.######‰;(#,##0.00)|.,|782.09830320842|782098.303208‰|
print BigNumber|#|. |-5203.251063410|-5203|
print BigNumber|$###,###,###.000|.,|0.00000000|$.000|
print BigNumber|$#E00‰;#-|.,|-760|.8E06|
print BigNumber|'#'#,##,##0.# kg|,.|198031982768483790.995480802|#198.031.982.768.483.791 kg|
print BigNumber|)|.,|-0.00000030|-)0|
print BigNumber|0E0|.,|-6345135250.09220716506|-6E9|
print BigNumber|¤ 0‰;(#,##0.00)|.,|0.7987512|$ 799‰|
print BigNumber|¤¤####0.######%;(#,##0.00)|.,|17023626.43|USD1702362643%|
print BigNumber|¤¤####0.%|,.|-6779222865739808.9|-USD677922286573980890.%|
print BigNumber|¤¤##0%;(#,##0.00)|. |0.00000000000|USD0%|
print BigNumber|¤¤#.00;-#|,.|16353078371.371664757|USD16353078371.37|
print BigNumber|¤¤0E00|.,|633524091181290878.3448|USD6E17|
print Date|EE'T'|UTC en_US lenient|-258098773034|FriT|
print Date|EEEE, d MMMM yyyy|GMT+05:30 en_US strict|-64592519872|Friday, 15 December 1967|
print Date|EEEE, d MMMM yyyy|UTC en_US lenient|1887124137366|Friday, 19 October 2029|
print Date|F-EEE/FF'T'YYY|GMT+05:30 en_US lenient|1339109190775|2-Fri/02T2012|
print Date|FFF aaa''w S'T'yy''|America/New_York en_US strict|1553544893431|004 PM'13 431T19'|
print Date|GG-|GMT+05:30 en_US strict|697248873214|AD-|
print Date|HH:mm:ss|America/New_York es_ES lenient|442084799669|12:19:59|
print Date|HH:mm:ss|Asia/Shanghai en_US lenient|749740296630|21:11:36|
print Date|HH:mm:ss|UTC en_US strict|1797089816585|15:36:56|
print Date|HHH dd aaaa YYY-|America/Sao_Paulo en_US strict|1334406526119|009 14 AM 2012-|
print Date|KK-Z-|UTC es_ES strict|838418282674|09-+0000-|
print Date|KKK-ZZZMM/|UTC en_US strict|-287111483584|010-+000011/|
print Date|M/d/yy h:mm a|America/New_York en_GB strict|-209959680090|5/7/63 5:51 PM|
print Date|M/d/yy h:mm a|GMT+05:30 en_GB lenient|1667517024368|11/4/22 4:40 AM|
print Date|MMM-EE''mm ZZssss|Europe/Berlin de_DE strict|3311289594415|Dez-Do'39 +01000054|
print Date|MMM/yy''d''XXX'T'mm''|UTC en_US strict|84243747307|Sep/72'2'ZT02'|
print Date|S'T'EEEEddd |UTC es_ES strict|-5094904908420|580Tmiércoles020 |
print Date|SSSS-DDDDddddd''|Europe/Berlin en_GB lenient|1161788718823|0823-029800025'|
print Date|W-mm-ssss |Asia/Shanghai fr_FR lenient|982791246921|4-34-0006 |
print Date|WWW/w/MMMM|GMT+05:30 fr_FR lenient|-218257446244|000/5/février|
print Date|WWWW|Asia/Shanghai de_DE strict|1565385007624|0002|
print Date|Y-HHH/dddd-hhh''s |GMT+05:30 en_GB strict|3288114899939|2074-002/0013-002'59 |
print Date|YYYY-MM-dd|Asia/Shanghai en_GB strict|238079996100|1977-07-18|
print Date|YYYY-ww-u|America/Sao_Paulo en_GB strict|2791958445416|2058-25-6|
print Date|YYYY-ww-u|Europe/Berlin en_US strict|463350194358|1984-36-4|
print Date|YYYY-ww-u|Europe/Berlin fr_FR strict|1646783580062|2022-10-3|
print Date|YYYY-ww-u|GMT+05:30 fr_FR strict|-215700270844|1963-09-6|
print Date|ZZ''MM''FFF X-|America/New_York fr_FR lenient|1771389847629|-0500'02'003 -05-|
print Date|aaWWd-|Asia/Shanghai fr_FR strict|1246828309872|AM026-|
print Date|aaaa'T'uuu'T'MMM'T'|UTC en_US lenient|1315381582193|AMT003TSepT|
print Date|dd-FFFF-Y/M-|America/New_York en_US strict|79747034653|11-0002-1972/7-|
print Date|dd/MM/yyyy|America/Sao_Paulo fr_FR lenient|1056422416573|23/06/2003|
print Date|dd/MM/yyyy|Europe/Berlin en_US strict|634864222455|13/02/1990|
print Date|dd/MM/yyyy|Europe/Berlin es_ES strict|186232832303|26/11/1975|
print Date|dd/MM/yyyy|GMT+05:30 en_US strict|9048508866878|26/09/2256|
print Date|ddMMMyyyy|America/New_York de_DE lenient|4527644446236|23Jun2113|
print Date|ddd-wwk |UTC en_US lenient|861922352307|024-1722 |
print Date|dw yy''mmm/kk |Europe/Berlin es_ES strict|846074728579|2343 96'045/14 |
print Date|hhhh-MM-y-|UTC en_US strict|1606278462723|0004-11-2020-|
print Date|hhh|America/New_York en_GB strict|602036153876|007|
print Date|kkk-y'T'ddd'T'mm-MMMM-|Europe/Berlin en_GB strict|1082293192911|014-2004T018T59-April-|
print Date|kuuuu/ZZ-ddd-|America/New_York es_ES strict|-4723806471566|20007/-0500-023-|
print Date|s/|America/New_York en_GB strict|283349736323|36/|
print Date|w-GGGG-KKKK'T'Y y'T'|UTC de_DE lenient|8711706044675|4-n. Chr.-0010T2246 2246T|
print Date|www'T'SSS wwww''dd-|UTC en_GB lenient|278461710865|043T865 0043'28-|
print Date|y''DDD/DDyyy yyy |UTC es_ES strict|1557007144337|2019'124/1242019 2019 |
print Date|yyyy'T'|Europe/Berlin en_US strict|-80232958087|1967T|
print Date|yyyy-MM-dd HH:mm:ss|America/New_York en_US strict|1882094921519|2029-08-22 08:08:41|
print Date|yyyy-MM-dd HH:mm:ss|America/Sao_Paulo en_US strict|360893299562|1981-06-08 21:08:19|
print Date|yyyy-MM-dd HH:mm:ss|Asia/Shanghai es_ES lenient|-67558975261|1967-11-11 09:37:04|
print Date|yyyy-MM-dd HH:mm:ss|Asia/Shanghai fr_FR lenient|1392861221374|2014-02-20 09:53:41|
print Date|yyyy-MM-dd hh:mm:ss|America/New_York fr_FR lenient|1282533322826|2010-08-22 11:15:22|
print Date|yyyy-MM-dd hh:mm:ss|Asia/Shanghai en_US strict|-41381636000|1968-09-09 09:06:04|
print Date|yyyy-MM-dd'T'HH:mm:ss.SSSXXX|UTC en_US strict|9193767782677|2261-05-04T08:23:02.677Z|
print Date|yyyy-MM-dd'T'HH:mm:ss.SSSXXX|UTC fr_FR strict|261721628979|1978-04-18T04:27:08.979Z|
print Date|yyyy-MM-dd|America/Sao_Paulo en_US strict|-4209343358200|1836-08-11|
print Date|yyyy-MM-dd|Asia/Shanghai de_DE lenient|-278228586251|1961-03-09|
print Date|yyyy-MM-dd|Asia/Shanghai en_US strict|377674814935|1981-12-20|
print Date|yyyy-MM-dd|UTC en_US strict|1432846040596|2015-05-28|
print Date|yyyy-mm-dd|Asia/Shanghai en_US strict|1067959352648|2003-22-04|
print Date|yyyy-mm-dd|UTC en_US strict|-130946298036|1965-01-07|
print Date|yyyy-mm-dd|UTC es_ES lenient|1818819805976|2027-43-21|
print Date|yyyy/ssss'T'KK''|Asia/Shanghai fr_FR lenient|-215222113582|1963/0046T08'|
print Date|yyyyDDD|GMT+05:30 de_DE strict|77431380407|1972167|
print Date|yyyyMMddHHmmss|America/New_York en_US strict|223830927843|19770203101527|
print Date|yyyyMMddHHmmss|Europe/Berlin en_US strict|105179936746|19730502093856|
print Date|yyyyMMddHHmmss|UTC en_US lenient|362184511181|19810623224831|
print Date|yyyyMMddHHmmss|UTC fr_FR lenient|1526906022943|20180521123342|
print Date|yyyyMMdd|Europe/Berlin en_US strict|1457530232173|20160309|
print Date|yyyyMMdd|UTC en_US strict|46270314226|19710620|
print Date|EEMMMy-FF''XXXX-|UTC fr_FR lenient|0|bad pattern|
print Date|FFFF/XXXXEEE''|Asia/Shanghai en_US strict|0|bad pattern|
print Date|XX'T'XXXX-yyy-www/hh-|America/Sao_Paulo es_ES lenient|0|bad pattern|
print Date|XXXX |America/New_York en_GB strict|0|bad pattern|
print Date|XXXX-E YY'T'|UTC en_GB strict|0|bad pattern|
print Date|ZZmmm/XXXX'T'ddd/EEE|GMT+05:30 fr_FR strict|0|bad pattern|
print Date|aaa-s/yy''XXXX'T'ddd-|GMT+05:30 de_DE strict|0|bad pattern|
print Date|d-SSSS'T'XXXX'T'|UTC en_US strict|0|bad pattern|
print Date|dddd SS/XXXX''|GMT+05:30 en_US strict|0|bad pattern|
print Date|h XXXXS|UTC fr_FR strict|0|bad pattern|
print Date|uu-SSSS''XXXX''yy-WWWW-|Asia/Shanghai en_GB strict|0|bad pattern|
print Date|yy/www/XXXX |Europe/Berlin en_US strict|0|bad pattern|
print Integer| ####0.00E0‰;-#|. |65598580149960| 65.59858E15‰|
print Integer| .0## kg;(#,##0.00)|,,|28130536170866478| 28130536170866478,0 kg|
print Integer|####0.0#########|.,|-1124454|-1124454.0|
print Integer|####0.00‰;(#,##0.00)|.,|-1509039|(1509039000.00)|
print Integer|##%|,.|217|21700%|
print Integer|##0.000%|.,|4647|464700.000%|
print Integer|#,##,##0‰;#-|,,|-3383523500050327058|3,383,523,500,050,327,058,000|
print Integer|#,##0.00;-#|.,|-54433381829|-54,433,381,829.00|
print Integer|#,##0.|. |-246463728162169286|-246 463 728 162 169 286.|
print Integer|$.‰|,,|-48728|-$48728000,‰|
print Integer|$00000.0##%;-#|.,|151116867406868|$15111686740686800.0%|
print Integer|'#'00000E0;(#,##0.00)|,.|-539246976|(53925E4|
print Integer|) |.,|-120880416|-) 120880416|
print Integer|-(.00;|,.|-2|--(2,00|
print Integer|0.0#########E00%;#-|.,|699175736326117|6.9917573633E16%|
print Integer|x#0.0|,,|72722031|x72722031,0|
print Integer|¤ ####0.#E00;-#|. |525489|$ 5.25489E05|
print Integer|¤ ###,###,###.000E0;-#|.,|4509001918523198|$ 4509001.91852E9|
print Integer|¤ #,##0.0##;-#|.,|-2146151830|-2,146,151,830.0|
print Integer|¤ 00000.#|,.|-6558606|-$ 6558606|
print Integer|¤¤####0|.,|100469146282784136|USD100469146282784136|
print Integer|¤¤##0.00;(#,##0.00)|.,|123854098497|USD123854098497.00|
print Integer| ',|.,|0|bad pattern|
print Integer| '|. |0|bad pattern|
print Integer| kg;#-|.,|0|bad pattern|
print Integer|%#%|.,|0|bad pattern|
print Integer|,¤|,.|0|bad pattern|
print Integer|-E,%-E%|,,|0|bad pattern|
print Integer|0###-)--|,.|0|bad pattern|
print Integer|0###0-|.,|0|bad pattern|
print Integer|0#--|,.|0|bad pattern|
print Integer|0,#|.,|0|bad pattern|
print Integer|x, |.,|0|bad pattern|
print Integer|¤(,-%|.,|0|bad pattern|
print Number| ##0.######;-####0|.,|-8168.039999999999|-8168.04|
print Number| #,##,##0 kg;(#,##0.00)|.,|1543.13| 1,543 kg|
print Number| #,##,##0.00‰|.,|9933.19| 9,933,190.00‰|
print Number| #,##,##0E00 kg;#-|.,|7687.74| 7687.74E00 kg|
print Number|####0.000;-####0|.,|0.124397|0.124|
print Number|####0.;-#|,,|0.0024625|0,|
print Number|####0.‰;-####0|.,|6071.07|6071070.‰|
print Number|###,###,###%;-#|,,|0.09855|10%|
print Number|###,###,###.#E0|.,|1122.88|1122.88E0|
print Number|###,###,###.E0‰|.,|176.375|176375.E0‰|
print Number|###,###,###.|.,|1.775E-4|0.|
print Number|##0.######;-#|. |1795.41|1795.41|
print Number|##0.000|.,|-29066.519999999997|-29066.520|
print Number|##0.00;(#,##0.00)|.,|0.0018173357030427362|0.00|
print Number|##0.00|,,|0.05|0,05|
print Number|##0|.,|9125.92|9126|
print Number|#,##,##0.‰|.,|3618.73|3,618,730.‰|
print Number|#,##0.0######### kg;-#|,.|4138.3|4.138,3 kg|
print Number|#,##0.0#########E00|.,|1.88870858709686304E17|18.887085870969E16|
print Number|#,##0|.,|1.5934410138407048E-9|0|
print Number|#.0##E00;-#|.,|-34499.580791447246|-.345E05|
print Number|#.000E00%;-#|.,|7864.38|.7864E06%|
print Number|#.|.,|7257.81|7258.|
print Number|#0|,,|9.165E-5|0|
print Number|#E0|.,|134.16|.1E3|
print Number|#|.,|464.875|465|
print Number|$####0.000E0;(#,##0.00)|.,|3.198734881408975E-5|$3.1987349E-5|
print Number|$#,##,##0.######E00 kg;#-|.,|-5983.95|5983.95E00|
print Number|% 0¤(|,,|-2773.65308394971|-% 277365$(|
print Number|'#'#,##,##0.0#########;-####0|. |463.5|#463.5|
print Number|'#'#,##,##0.;-#|.,|-5.3574649547E10|-53,574,649,547.|
print Number|'#'#|. |3.1723943E8|#317239430|
print Number|)x-|,.|144715.0|)x-144715|
print Number|,# )E|.,|9201.48|9,2,0,1 )E|
print Number|.###### kg|. |141.85|141.85 kg|
print Number|.00‰;-####0|.,|-2722386.0|-2722386000.00|
print Number|.|.,|0.13715|0.|
print Number|0 - ''|,.|309.625|310 - '|
print Number|0.######;(#,##0.00)|,.|135.625|135,625|
print Number|0.#%|.,|0.006065|0.6%|
print Number|0.#;(#,##0.00)|. |346.625|346.6|
print Number|0.#‰;#-|.,|0.40276|402.8‰|
print Number|0.0#########;(#,##0.00)|,.|-7246.349999999999|(7246,35|
print Number|0.000|,,|53.65|53,650|
print Number|00000.######;#-|.,|95413.0|95413|
print Number|00000.######‰|,,|397.26|397260‰|
print Number|00000.0#########|. |2594.1|02594.1|
print Number|00000.0##;#-|,.|183.5|00183,5|
print Number|00000.00‰;-#|,,|5.14931854574692E14|514931854574691970,00‰|
print Number|0|.,|-0.002917801996149654|-0|
print Number|E|. |405.625|E406|
print Number|x(|,.|378.875|x(379|
print Number|x(¤x.x|,.|9137.78|x($x9138.x|
print Number|¤ ####0.######;-####0|,.|-46176.479999999996|-46176.48|
print Number|¤ ####0.0#########E0|. |-10100.449999999999|-$ 10100.45E0|
print Number|¤ #,##,##0.000;-#|,,|80044.0|$ 80,044.000|
print Number|¤ .0##E0|.,|8.515E-5|$ .851E-4|
print Number|¤ 00000.E0;-####0|,.|361.0|$ 36100.E-2|
print Number|¤ 00000.|. |6665.8|$ 06666.|
print Number|¤ 00000E0;-####0|.,|-21232.2|-21232E0|
print Number|¤ E00‰|.,|999.9999|$ E1000000‰|
print Number|¤|.,|-9811.8|-$9812|
print Number|¤¤####0.######‰|.,|3773.54|USD3773540‰|
print Number|¤¤####0.000|,.|NaN|�|
print Number|¤¤####0E00|,,|75.28|USD75.28E00|
print Number|¤¤#,##0.#;-####0|.,|9629.12|USD9,629.1|
print Number|¤¤#.0######### kg|.,|-1.1422094028800948E16|-USD11422094028800948.0 kg|
print Number|¤¤0.#E0|,,|-1.2813668138301772E8|-USD1.3E8|
print Number|¤¤0.000;(#,##0.00)|.,|394.58|USD394.580|
print Number|¤¤00000E00;-#|.,|-2694.18|-26942E-01|
)java"
