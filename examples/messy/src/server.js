import { createServer } from "node:http";

createServer((request, response) => response.end("Pots for sale")).listen(8080);
