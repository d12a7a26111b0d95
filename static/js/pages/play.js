import "./common.js";
import { openGameTable } from "../play/game_table.js";
import { dataIn } from "../ui/dom.js";

openGameTable(dataIn("#table-data"));
