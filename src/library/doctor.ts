export { doctorReport, historyStamp, parkingSaving, suggestPins } from "../doctor/doctor";
