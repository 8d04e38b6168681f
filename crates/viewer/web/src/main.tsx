import "./ui/style.css";

document.body.append("Theatrum");
